-- What `waiting` has as the group of a ticket without one. The empty name puts it into the index by group, which
-- only a queue that is served by group has a use for.
create or replace function ticketq.name_for_no_group(q ticketq.queues) returns text
language sql stable as $$
  select case when ticketq.serves_by_group(q) then '' end
$$;
