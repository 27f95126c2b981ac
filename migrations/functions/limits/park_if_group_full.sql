-- Parks a waiting ticket if its group has no room for it, and gives whether it did. Claims do not see parked tickets.
-- `chosen_groups` has the group of each ticket that this claim has chosen so far.
create or replace function ticketq.park_if_group_full(q ticketq.queues, waiting_ctid tid, name text, chosen_groups text[])
returns boolean
language plpgsql as $$
begin
  if (select room from ticketq.group_room(q, name)) > coalesce(cardinality(array_positions(chosen_groups, name)), 0) then
    return false;
  end if;
  update ticketq.waiting set parked = true where ctid = waiting_ctid;
  return true;
end $$;
