-- Cancels tickets that have expired, and gives how many. One that has been claimed meanwhile runs on.
create or replace function ticketq.cancel_expired(q ticketq.queues, ids bigint[]) returns integer
language plpgsql as $$
declare
  held bigint[];
begin
  if ids = '{}' then return 0; end if;
  held := ticketq.lock_tickets(q, ids, '{BLOCKED, SCHEDULED, WAITING}');
  perform ticketq.move_tickets(q, 'CANCELLED', held, 'CANCELLED', cancel_reason => 'EXPIRED');
  return cardinality(held);
end $$;
