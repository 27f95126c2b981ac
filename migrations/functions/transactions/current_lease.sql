-- Gives the parts of a lease, and fails unless it is current as far as this transaction can tell. It locks nothing.
create or replace function ticketq.current_lease(field text, lease text, out ticket_id bigint, out nonce bigint, out queue text)
language plpgsql as $$
#variable_conflict use_variable
begin
  perform ticketq.require_read_committed(field);
  select p.ticket_id, p.nonce, p.queue into ticket_id, nonce, queue from ticketq.parse_lease(field, coalesce(lease, '')) p;
  if not exists (select from ticketq.check_leases(queue, array[ticket_id], array[nonce]) r where r.applied)
    or exists (select from ticketq.pending_completions c where c.ticket_id = ticket_id)
  then
    perform ticketq.refuse_lease(field);
  end if;
end $$;
