-- Stores a signal, and wakes its ticket if that waits for it. Gives false if the ticket no longer exists.
create or replace function ticketq.signal_ticket(queue text, ticket bigint, signal text, signal_value json) returns boolean
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '200ms'  -- Signals that share a commit lock their tickets in any order, so one gives way early.
as $$
declare
  q ticketq.queues;
  added_bytes integer;
begin
  perform ticketq.require_release('0.2.0', 'workflows');
  q := ticketq.lock_queue(queue);
  if ticketq.lock_tickets(q, array[ticket], enum_range(null::ticketq.state)) = '{}' then return false; end if;
  added_bytes := ticketq.store_steps(ticket, true, array[signal], array[signal_value], '["value"]');
  if added_bytes = 0 then return true; end if;

  if exists (select from ticketq.outcomes where ticket_id = ticket and state in ('COMPLETED', 'DRAINED')) then
    perform ticketq.raise_error('CONFLICT', 'WRONG_STATE', 'The ticket has completed, so it will not see the signal.', '["id"]');
  end if;
  update ticketq.waiting set bytes = bytes + added_bytes where ctid = any((select ticketq.waiting_ctids(array[ticket]))::tid[]);
  perform ticketq.review_blocked(q, array[ticket]);
  return true;
end $$;
