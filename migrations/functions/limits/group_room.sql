-- How many more of a group's tickets may be claimed. It returns a table so that the planner can inline it.
create or replace function ticketq.group_room(q ticketq.queues, name text) returns table (room bigint)
language sql stable as $$
  select greatest(0, q.group_concurrency - count(*)) from ticketq.leases where group_name = name collate "C" and queue_id = q.id
$$;
