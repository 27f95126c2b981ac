-- Sets when locked tickets that are not running are due, and gives the ids of those for which that is a change.
-- `ids` is sorted, and `due_ats` has a time for each. One that does not become due is recorded with `kind`, if that is given.
create or replace function ticketq.set_due_times(q ticketq.queues, ids bigint[], due_ats timestamptz[], kind ticketq.event_kind)
returns bigint[]
language plpgsql as $$
declare
  now timestamptz := ticketq.clock();
  changed record;
begin
  due_ats := array(select greatest(now, due_at) from unnest(due_ats) due_at);
  with in_scheduled as (
    update ticketq.scheduled set run_at = due_ats[width_bucket(ticket_id, ids)], turn = null
    where ticket_id = any(ids) and run_at <> due_ats[width_bucket(ticket_id, ids)]
    returning ticket_id, started_at is null and attempt = 0 as is_first, case when run_at = now then 'WAITING' end as target
  ), in_waiting as (
    update ticketq.waiting set run_at = due_ats[width_bucket(ticket_id, ids)], turn = null
    where ctid = any((select ticketq.waiting_ctids(ids))::tid[]) and due_ats[width_bucket(ticket_id, ids)] > now
    returning ticket_id, started_at is null and attempt = 0, 'SCHEDULED'
  ), in_blocked as (
    update ticketq.blocked set run_at = due_ats[width_bucket(ticket_id, ids)]
    where ticket_id = any(ids) and greatest(now, run_at) <> due_ats[width_bucket(ticket_id, ids)]
    returning ticket_id, started_at is null, null
  )
  select array_agg(ticket_id) as ids, array_agg(ticket_id) filter (where is_first) as never_claimed,
    array_agg(ticket_id) filter (where target = 'WAITING') as due, array_agg(ticket_id) filter (where target = 'SCHEDULED') as put_off,
    array_agg(ticket_id) filter (where target is null) as staying
  into changed from (table in_scheduled union all table in_waiting union all table in_blocked) all_changed;

  update ticketq.tickets set first_due_at = due_ats[width_bucket(id, ids)] where id = any(changed.never_claimed);
  if q.ordering = 'AGING' then perform ticketq.rerank_tickets(q, changed.never_claimed); end if;
  perform ticketq.move_tickets(q, 'DUE', changed.due, 'WAITING');
  perform ticketq.move_tickets(q, kind, changed.put_off, 'SCHEDULED');
  if kind is not null then perform ticketq.record_event(q, kind, changed.staying); end if;
  return changed.ids;
end $$;
