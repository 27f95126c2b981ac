-- Refuses inputs that may not stand for the tickets that hold their keys. `holder_ids` is null for each input that is a
-- new ticket. One that keeps its holder must describe it as the inputs before have left it.
create or replace function ticketq.check_duplicates(
  holder_ids bigint[], given_names text[], groups text[], given_payloads json[], replacing boolean[]
) returns void
language plpgsql as $$
declare
  names text[] := given_names;
  payloads json[] := given_payloads;
  input record;
  held record;
  path json;
begin
  for input in
    select *, max(n) filter (where replaces) over (partition by holder order by n) as last_replacement
    from unnest(holder_ids, groups, replacing) with ordinality i (holder, group_name, replaces, n) where holder is not null order by n
  loop
    select name, key, group_name, payload into held from ticketq.tickets where id = input.holder;
    path := json_build_array('inputs', input.n - 1, 'key');
    if not coalesce(input.replaces, false) then
      if input.last_replacement is not null then
        held.name := names[input.last_replacement];
        held.payload := payloads[input.last_replacement];
      end if;
      perform ticketq.check_same_ticket(held, names[input.n], input.group_name, payloads[input.n], path);
    elsif held.group_name is distinct from input.group_name then
      perform ticketq.raise_error('CONFLICT', 'KEY_IN_USE',
        format('key %s belongs to an unfinished ticket of another group.', to_json(held.key)), path);
    end if;
  end loop;
end $$;
