-- How many more of a group's tickets may be claimed.
create or replace function ticketq.group_room(q ticketq.queues, name text) returns integer
language plpgsql as $$
begin
  return greatest(0, q.group_concurrency - (select count(*) from ticketq.leases where group_name = name collate "C" and queue_id = q.id));
end $$;
