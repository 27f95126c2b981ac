-- Whether a ticket was cancelled along with an ancestor that has since been requeued.
create or replace function ticketq.awaits_revival(ticket bigint) returns boolean
language plpgsql stable as $$
begin
  return (select not ticketq.is_cancelled_or_gone(cancelled_by) from ticketq.outcomes where ticket_id = ticket and cancel_reason = 'PARENT') is true;
end $$;
