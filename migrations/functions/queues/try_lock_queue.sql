-- lock_queue for chores, which pass over a queue that is being reconfigured or stays held: they have others to serve.
create or replace function ticketq.try_lock_queue(queue text) returns ticketq.queues
language plpgsql set lock_timeout = '500ms' as $$
begin
  return ticketq.lock_queue(queue);
exception when lock_not_available then
  return null;
end $$;
