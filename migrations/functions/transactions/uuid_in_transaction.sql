-- The public id of a ticket that exists, or that this transaction is about to add. Null if there is none.
create or replace function ticketq.uuid_in_transaction(insertion_id bigint) returns uuid
language plpgsql as $$
begin
  return ticketq.ticket_uuid(insertion_id, coalesce(
    (select secret from ticketq.tickets where id = insertion_id),
    (select secret from ticketq.arrivals where id = insertion_id and holder_id is null)));
end $$;
