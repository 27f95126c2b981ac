-- Sets when tickets are due, leaving out those that would expire first. A null time means now.
create or replace function ticketq.reschedule_tickets(queue text, ids bigint[], states ticketq.state[], due_at timestamptz) returns json
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues;
  held bigint[];
begin
  perform ticketq.require_release('0.2.0', 'tickets that were changed while they waited');
  q := ticketq.lock_queue(queue);
  held := ticketq.lock_tickets(q, ids, states);
  due_at := greatest(due_at, ticketq.clock());
  held := array(select id from ticketq.tickets where id = any(held) and (expires_at > due_at) is not false order by id);
  return ticketq.bulk_result(ids, ticketq.set_due_times(q, held, array_fill(due_at, array[cardinality(held)]), 'RESCHEDULED'));
end $$;
