-- Cancels the holders of these keys that have expired but have not been swept yet. Such a ticket will never run, so it
-- must not stand in for a new one.
create or replace function ticketq.expire_holders(q ticketq.queues, wanted text[], at timestamptz) returns void
language plpgsql as $$
begin
  if not exists (select from ticketq.expired_ids(q.id, at)) then return; end if;
  perform ticketq.cancel_expired(q, array(
    select id from ticketq.tickets
    where id = any(array(select ticket_id from ticketq.keys where queue_id = q.id and key = any(wanted))) and expires_at <= at));
end $$;
