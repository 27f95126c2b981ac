-- Every state in which a ticket still holds its key and may yet run.
create or replace function ticketq.unfinished_states() returns ticketq.state[]
language sql stable as $$
  select array(select state from unnest(enum_range(null::ticketq.state)) state where not ticketq.is_finished(state))
$$;
