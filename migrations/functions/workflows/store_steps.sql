-- Stores steps or signals on a locked ticket, leaving out the names that it has already. `names` has none twice.
-- It gives how many bytes that adds. `path` names the input in an error.
create or replace function ticketq.store_steps(ticket bigint, are_signals boolean, names text[], step_values json[], path json)
returns integer
language plpgsql as $$
declare
  before integer := (select count(*) from ticketq.steps where (ticket_id, is_signal) = (ticket, are_signals));
  added record;
  total_bytes integer;
begin
  with stored as (
    insert into ticketq.steps (ticket_id, at, place, bytes, is_signal, name, value)
    select ticket, ticketq.clock(), before + row_number() over (order by n),
      64 + octet_length(given.name) + coalesce(octet_length(given.value::text), 0), are_signals, given.name, given.value
    from unnest(names, step_values) with ordinality given (name, value, n)
    where not exists (select from ticketq.steps s where (s.ticket_id, s.is_signal, s.name) = (ticket, are_signals, given.name collate "C") offset 0)
    returning bytes
  )
  select count(*) as steps, sum(bytes) as bytes into added from stored;
  if added.steps = 0 then return 0; end if;

  update ticketq.tickets set step_bytes = coalesce(step_bytes, 0) + added.bytes where id = ticket returning step_bytes into total_bytes;
  if before + added.steps > 1000 or total_bytes > 16 * 1048576 then
    perform ticketq.raise_error('BAD_USER_INPUT', 'TOO_LARGE', format(
      '%s would pass the limits of one ticket: 1000 steps, 1000 signals, and 16 MiB of both.',
      array_to_string(array(select json_array_elements_text(path)), '.')), path);
  end if;
  return added.bytes;
end $$;
