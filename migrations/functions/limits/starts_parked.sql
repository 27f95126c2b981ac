-- Under a group limit a grouped ticket joins the line parked; record_move then lets the group's first ones through.
create or replace function ticketq.starts_parked(q ticketq.queues, group_name text) returns boolean
language sql immutable as $$
  select case when q.group_concurrency is not null then group_name is not null end
$$;
