-- Replaces the payload of a ticket that is in one of these states, and gives whether it was.
create or replace function ticketq.update_ticket(queue text, ticket bigint, states ticketq.state[], new_payload json) returns boolean
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues;
  held bigint[];
begin
  perform ticketq.require_release('0.2.0', 'tickets that were changed while they waited');
  q := ticketq.lock_queue(queue);
  held := ticketq.lock_tickets(q, array[ticket], states);
  if held = '{}' then return false; end if;
  update ticketq.tickets set payload = new_payload, bytes = ticketq.bytes_of(new_payload, tags, metadata::text) where id = ticket;
  perform ticketq.rerank_tickets(q, held);
  perform ticketq.record_event(q, 'UPDATED', held);
  return true;
end $$;
