create or replace function ticketq.purge_tickets(queue text, ids bigint[], states ticketq.state[]) returns json
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := ticketq.lock_queue(queue);
  held bigint[] := ticketq.lock_tickets(q, ids, states);
begin
  -- Purging a cancelled ticket is how an operator stops waiting for its worker.
  perform ticketq.end_cancelled_leases(q, held, null);
  perform ticketq.keep_cancelled_leases(held, hold_groups => false);
  perform ticketq.move_tickets(q, 'PURGED', held, null);
  return ticketq.bulk_result(ids, held);
end $$;
