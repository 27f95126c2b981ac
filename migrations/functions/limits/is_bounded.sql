-- Whether a create must count the tickets of a queue or of its groups, under the limit lock.
create or replace function ticketq.is_bounded(q ticketq.queues) returns boolean
language sql immutable as $$
  select q.max_size is not null or ticketq.limits_groups(q, 'max_size')
$$;
