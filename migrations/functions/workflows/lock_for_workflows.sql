-- Locks a queue whose tickets are about to be linked, and gives it. Calls on a queue without workflows do not look
-- for links, so the first link waits for those in progress, by taking the lock exclusively.
create or replace function ticketq.lock_for_workflows(queue text, create_missing boolean) returns ticketq.queues
language plpgsql as $$
declare
  q ticketq.queues := ticketq.lock_queue(queue, create_missing);
begin
  if not q.has_workflows then
    perform ticketq.lock_queue(queue, exclusive => true);
    update ticketq.queues set has_workflows = true where id = q.id returning * into q;
  end if;
  return q;
end $$;
