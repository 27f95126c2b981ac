-- Whether, under strictGroups, a ticket in this state keeps the later ones of its group from starting.
create or replace function ticketq.holds_up_group(state ticketq.state) returns boolean
language sql immutable as $$
  select state is not null and (state = 'FAILED' or not ticketq.is_finished(state))
$$;
