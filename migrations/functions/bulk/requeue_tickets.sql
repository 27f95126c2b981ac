create or replace function ticketq.requeue_tickets(queue text, ids bigint[], states ticketq.state[]) returns json
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := ticketq.lock_queue(queue);
  held bigint[] := ticketq.lock_tickets(q, ids, states);
begin
  return ticketq.bulk_result(ids, ticketq.put_back(q, held, keep_delays => false));
end $$;
