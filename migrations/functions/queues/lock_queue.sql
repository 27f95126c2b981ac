-- Every writer starts here. The shared lock stops the settings from changing until commit. They are read in a later
-- statement, whose snapshot is therefore fresh. Gives a null row when there is no such queue.
create or replace function ticketq.lock_queue(queue text, create_missing boolean default false, exclusive boolean default false)
returns ticketq.queues
language plpgsql as $$
declare
  q ticketq.queues;
begin
  -- Only the first call that wants the exclusive lock waits here. Later ones are refused like any writer, and retry.
  if exclusive and pg_try_advisory_xact_lock(hashtextextended(queue, 7103)) then
    perform pg_advisory_xact_lock(hashtextextended(queue, 7101));
  elsif exclusive or not pg_try_advisory_xact_lock_shared(hashtextextended(queue, 7101)) then
    -- Re-ranking can be long. The server waits and tries again without holding a connection.
    if exclusive or not pg_try_advisory_xact_lock_shared(hashtextextended(queue, 7103)) then
      raise lock_not_available using message = format('Queue %s is being reconfigured.', queue);
    end if;
    -- It is start_generation that has the lock, and only for a moment.
    perform pg_advisory_xact_lock_shared(hashtextextended(queue, 7101));
  end if;

  select * into q from ticketq.queues where name = queue collate "C";
  if not found and create_missing then
    with created as (insert into ticketq.queues (name) values (queue) on conflict do nothing returning id)
    insert into ticketq.logs (queue_id) select id from created;
    select * into q from ticketq.queues where name = queue collate "C";
  end if;
  return q;
end $$;
