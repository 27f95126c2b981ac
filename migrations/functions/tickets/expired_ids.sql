-- The tickets of a queue that have expired by this moment, and are neither running nor finished.
create or replace function ticketq.expired_ids(queue integer, moment timestamptz) returns table (ticket_id bigint)
language sql stable as $$
  (select ticket_id from ticketq.waiting where queue_id = queue and expires_at <= moment order by expires_at)
  union all
  (select ticket_id from ticketq.scheduled where queue_id = queue and expires_at <= moment order by expires_at)
  union all
  (select ticket_id from ticketq.blocked where queue_id = queue and expires_at <= moment order by expires_at)
$$;
