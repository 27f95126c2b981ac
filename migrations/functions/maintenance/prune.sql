-- Deletes a batch of what a queue has kept long enough: finished tickets in these states, events and
-- history. Gives whether there may be more.
create or replace function ticketq.prune(queue text, states ticketq.state[], event_retention_seconds integer, batch integer)
returns boolean
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := ticketq.try_lock_queue(queue);
  expired bigint[] := array(
    select ticket_id from ticketq.outcomes
    where queue_id = q.id and state = any(states)
      and finished_at > '-infinity' and finished_at < now() - q.retention_seconds * interval '1 second'
    limit batch for update skip locked);
  oldest record;
  last_old bigint;
  last_by_kind jsonb := '{}';
  old_events integer := 0;
begin
  perform ticketq.move_tickets(q, null, expired, null);

  perform from ticketq.logs where queue_id = q.id for update;
  for oldest in
    select position, at, kind from ticketq.events
    where queue_id = q.id and position > (select trimmed from ticketq.logs where queue_id = q.id) order by position limit batch
  loop
    exit when oldest.at >= now() - event_retention_seconds * interval '1 second';
    last_old := oldest.position;
    last_by_kind := last_by_kind || jsonb_build_object(oldest.kind, last_old);
    old_events := old_events + 1;
  end loop;
  if last_old is not null then
    delete from ticketq.events where queue_id = q.id and position <= last_old;
    update ticketq.logs set trimmed = last_old, trimmed_by_kind = trimmed_by_kind || last_by_kind where queue_id = q.id;
  end if;

  delete from ticketq.minutes where queue_id = q.id and at < now() - interval '25 hours';
  return batch in (cardinality(expired), old_events);
end $$;
