-- Starts or stops the count of each group's SCHEDULED and BLOCKED tickets, which only a limit on the size of groups
-- needs. The caller holds the queue's lock exclusively.
create or replace function ticketq.recount_scheduled(q ticketq.queues) returns void
language plpgsql as $$
begin
  perform from ticketq.logs where queue_id = q.id for update;
  perform ticketq.sequence_events(q.id);
  delete from ticketq.group_totals where queue_id = q.id and waiting = 0;
  update ticketq.group_totals set scheduled = 0 where queue_id = q.id and scheduled <> 0;
  if not ticketq.limits_groups(q, 'max_size') then return; end if;

  insert into ticketq.group_totals (queue_id, group_name, waiting, scheduled)
  select q.id, group_name, 0, count(*)
  from (
    select ticket_id, queue_id, run_at from ticketq.scheduled
    union all select ticket_id, queue_id, run_at from ticketq.blocked where not suspended
  ) s
  cross join lateral (select group_name from ticketq.tickets where id = s.ticket_id offset 0) t
  where s.queue_id = q.id and run_at > '-infinity' and group_name is not null group by group_name
  on conflict (queue_id, group_name) do update set scheduled = excluded.scheduled;
end $$;
