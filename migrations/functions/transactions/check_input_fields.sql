-- Refuses an input of create_ticket_batch that has a field which the API's TicketInput lacks, or a value of the wrong type.
create or replace function ticketq.check_input_fields(input jsonb) returns void
language plpgsql as $$
declare
  types constant jsonb := '{
    "name": "text", "priority": "a whole number", "payload": "JSON", "payloadText": "text", "key": "text", "group": "text",
    "delayMs": "a whole number", "runAt": "a time with an offset", "deadline": "a time with an offset",
    "maxAttempts": "a whole number", "timeoutMs": "a whole number", "expiresAt": "a time with an offset", "ttlMs": "a whole number",
    "onDuplicate": "text", "maxDelayMs": "a whole number", "tags": "a list of texts", "metadata": "JSON", "metadataText": "text",
    "dependsOn": "a list of texts", "dependsOnInputs": "a list of whole numbers", "runIfFailed": "true or false"}';
  bad record;
begin
  select key, types ->> key as type into bad from jsonb_each(input)
  where not types ? key or value <> 'null' and not case types ->> key
    when 'text' then jsonb_typeof(value) = 'string'
    when 'true or false' then jsonb_typeof(value) = 'boolean'
    when 'a whole number' then case when value::text ~ '^-?\d{1,10}$' then abs(value::bigint) < 2 ^ 31 else false end
    when 'a time with an offset' then value::text ~* '^"\d{4}-\d\d-\d\d[T ][\d:.]+(Z|[+-][\d:]+)"$'
    when 'a list of texts' then jsonb_typeof(value) = 'array' and not value @? 'strict $[*] ? (@.type() != "string")'
    when 'a list of whole numbers' then value::text ~ '^\[(-?\d{1,9}(, )?)*\]$'
    else true
  end
  limit 1;
  if not found then return; end if;
  if bad.type is null then
    perform ticketq.raise_error('BAD_USER_INPUT', 'UNKNOWN_FIELD', bad.key || ' is not a known field.', json_build_array(bad.key));
  end if;
  perform ticketq.raise_error('BAD_USER_INPUT', 'INVALID_VALUE', format('%s must be %s.', bad.key, bad.type), json_build_array(bad.key));
end $$;
