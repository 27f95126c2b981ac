-- Does what lock_queue does, for maintenance tasks. They skip a queue that is locked, since they have others to
-- serve.
create or replace function ticketq.try_lock_queue(queue text) returns ticketq.queues
language plpgsql set lock_timeout = '500ms' as $$
begin
  return ticketq.lock_queue(queue);
exception when lock_not_available then
  return null;
end $$;
