-- Brings back up to `batch` suspended tickets whose time has come, and gives how many.
create or replace function ticketq.wake_suspended(queue text, batch integer) returns integer
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := ticketq.try_lock_queue(queue);
  now timestamptz := ticketq.clock();
  due bigint[] := array(
    select ticket_id from ticketq.blocked where queue_id = q.id and wake_at <= now order by wake_at limit batch for update skip locked);
begin
  perform ticketq.review_blocked(q, due);
  return cardinality(due);
end $$;
