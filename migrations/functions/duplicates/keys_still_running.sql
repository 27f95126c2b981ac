-- Those of these keys that belonged to a cancelled ticket whose worker has not let go. The lock makes a worker that is
-- letting go wait, and then find the ticket that the caller is about to block.
create or replace function ticketq.keys_still_running(q ticketq.queues, wanted text[]) returns text[]
language plpgsql as $$
begin
  return array(select key from ticketq.cancelled_leases where key = any(wanted) and queue_id = q.id for share);
end $$;
