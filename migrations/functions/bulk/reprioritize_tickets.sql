create or replace function ticketq.reprioritize_tickets(queue text, ids bigint[], states ticketq.state[], new_priority smallint)
returns json
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := ticketq.lock_queue(queue);
  held bigint[] := ticketq.lock_tickets(q, ids, states);
begin
  return ticketq.bulk_result(ids, ticketq.set_priorities(q, held, array_fill(new_priority, array[cardinality(held)]), keep_front => false));
end $$;
