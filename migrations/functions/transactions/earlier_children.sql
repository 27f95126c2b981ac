-- Gives the children that a step of a leased ticket has already, or has been given by this transaction. Null if it has none.
create or replace function ticketq.earlier_children(lease text, step text) returns uuid[]
language plpgsql as $$
declare
  parent bigint := (ticketq.current_lease('parent_lease', lease)).ticket_id;
  earlier record;
begin
  if (length(step) between 1 and 255) is not true then
    perform ticketq.raise_error('BAD_USER_INPUT', 'INVALID_VALUE', 'parent_step must have 1 to 255 characters.', '["parent_step"]');
  end if;
  select value, first_child_id into earlier from ticketq.steps where (ticket_id, is_signal, name) = (parent, false, step collate "C");
  if not found then
    return (select array_agg(ticketq.ticket_uuid(id, secret) order by id) from ticketq.arrivals where (parent_lease, parent_step) = (lease, step));
  end if;
  if earlier.first_child_id is null then
    perform ticketq.raise_error('CONFLICT', 'NAME_TAKEN', 'parent_step is the name of a step that saveSteps stored.', '["parent_step"]');
  end if;
  return array(select json_array_elements_text(earlier.value)::uuid);
end $$;
