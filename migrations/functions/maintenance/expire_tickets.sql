-- Cancels up to `batch` tickets that have expired before they could run, and gives how many.
create or replace function ticketq.expire_tickets(queue text, batch integer) returns integer
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := ticketq.try_lock_queue(queue);
  now timestamptz := ticketq.clock();
begin
  return ticketq.cancel_expired(q, array(select ticket_id from ticketq.expired_ids(q.id, now) limit batch));
end $$;
