-- lock_queue for chores, which pass over a queue that is being reconfigured: they have others to serve.
create or replace function ticketq.try_lock_queue(queue text) returns ticketq.queues
language plpgsql as $$
begin
  if not pg_try_advisory_xact_lock_shared(hashtextextended(queue, 7101)) then return null; end if;
  return ticketq.lock_queue(queue);
end $$;
