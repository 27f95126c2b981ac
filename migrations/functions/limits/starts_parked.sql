-- Under a group limit, a ticket with a group starts out parked, hidden from claims. record_move then unparks as many
-- as the group has room for.
create or replace function ticketq.starts_parked(q ticketq.queues, group_name text) returns boolean
language sql immutable as $$
  select case when q.group_concurrency is not null then group_name is not null end
$$;
