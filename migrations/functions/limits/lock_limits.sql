-- Makes a queue's limits exact: whoever checks one, or chooses among its groups, holds this until commit. Take it
-- before any row lock, and count in a later statement, whose snapshot then includes the previous holder's work.
create or replace function ticketq.lock_limits(q ticketq.queues) returns void
language sql as $$
  select pg_advisory_xact_lock(hashtextextended(q.name, 7102))
$$;
