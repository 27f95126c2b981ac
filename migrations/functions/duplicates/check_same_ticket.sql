-- A create whose key is taken is a repeat only if it describes the ticket that holds the key.
create or replace function ticketq.check_same_ticket(held record, name text, group_name text, payload json, path json)
returns void
language plpgsql as $$
begin
  if held.name = name and held.group_name is not distinct from group_name then
    if held.payload::text is not distinct from payload::text then return; end if;
    begin
      if held.payload::jsonb = payload::jsonb then return; end if;
    exception when data_exception then
      null;  -- jsonb cannot hold it, so the texts had to match
    end;
  end if;
  perform ticketq.raise_error('CONFLICT', 'KEY_IN_USE',
    format('key %s belongs to an unfinished ticket with another name, group or payload.', to_json(held.key)), path);
end $$;
