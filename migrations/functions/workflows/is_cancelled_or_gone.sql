create or replace function ticketq.is_cancelled_or_gone(ticket bigint) returns boolean
language plpgsql stable as $$
begin
  return exists (select from ticketq.outcomes where ticket_id = ticket and state = 'CANCELLED')
    or not exists (select from ticketq.tickets where id = ticket);
end $$;
