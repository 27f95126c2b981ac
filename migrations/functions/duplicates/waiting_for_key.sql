-- Whether an earlier ticket with this one's key is unfinished, or may still be running.
create or replace function ticketq.waiting_for_key(ticket bigint) returns boolean
language plpgsql stable as $$
declare
  t record;
begin
  select queue_id, key into t from ticketq.tickets where id = ticket;
  if t.key is null then return false; end if;
  return exists (select from ticketq.keys where (queue_id, key) = (t.queue_id, t.key) and ticket_id = ticket and predecessor_id is not null)
    or exists (select from ticketq.cancelled_leases where (key, queue_id) = (t.key, t.queue_id));
end $$;
