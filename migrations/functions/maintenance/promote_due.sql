-- Puts up to `batch` SCHEDULED tickets whose time has come in line, and gives how many.
create or replace function ticketq.promote_due(queue text, batch integer) returns integer
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := ticketq.try_lock_queue(queue);
  now timestamptz := ticketq.clock();
  due bigint[] := array(
    select ticket_id from ticketq.scheduled where queue_id = q.id and run_at > '-infinity' and run_at <= now
    order by run_at, ticket_id limit batch for update skip locked);
begin
  perform ticketq.move_tickets(q, 'DUE', due, 'WAITING');
  return cardinality(due);
end $$;
