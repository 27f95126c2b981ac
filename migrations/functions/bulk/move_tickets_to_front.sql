-- Makes tickets due, and puts them before all others of their bands, in insertion order. Each gets a rank of its own,
-- so that no ordering has a tie to break. The sequence of ids serves as a number that only ever rises.
create or replace function ticketq.move_tickets_to_front(queue text, ids bigint[], states ticketq.state[]) returns json
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  -- This is the distance between two doubles of that size.
  step constant double precision := 2::double precision ^ 971;
  q ticketq.queues;
  held bigint[];
begin
  perform ticketq.require_release('0.2.0', 'tickets that were changed while they waited');
  q := ticketq.lock_queue(queue);
  held := ticketq.lock_tickets(q, ids, states);
  perform ticketq.rerank_tickets(q, held, front_ranks => array(
    select '-1e308'::double precision - step * nextval('ticketq.ticket_ids') from unnest(held) order by 1));
  perform ticketq.record_event(q, 'REPRIORITIZED', held);
  perform ticketq.set_due_times(q, held, array_fill(ticketq.clock(), array[cardinality(held)]), null);
  return ticketq.bulk_result(ids, held);
end $$;
