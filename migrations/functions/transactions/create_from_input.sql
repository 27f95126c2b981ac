-- Calls create_ticket for one input of create_ticket_batch. `earlier_ids` are those of the inputs before it.
create or replace function ticketq.create_from_input(queue text, input json, earlier_ids uuid[]) returns uuid
language plpgsql as $$
declare
  fields jsonb := input;
  depends_on uuid[];
  earlier integer;
begin
  perform ticketq.check_input_fields(fields);
  fields := jsonb_strip_nulls(fields - 'payload' - 'metadata');
  if fields ? 'dependsOn' then depends_on := array(select jsonb_array_elements_text(fields -> 'dependsOn')::uuid); end if;
  if fields ? 'dependsOnInputs' then
    for earlier in select jsonb_array_elements_text(fields -> 'dependsOnInputs') loop
      if earlier_ids[earlier + 1] is null then
        perform ticketq.raise_error('BAD_USER_INPUT', 'INVALID_VALUE',
          'dependsOnInputs must hold indexes of earlier inputs, counted from 0, that neither replace nor debounce.', '["dependsOnInputs"]');
      end if;
      depends_on := depends_on || earlier_ids[earlier + 1];
    end loop;
  end if;
  return ticketq.create_ticket(
    queue => queue, name => fields ->> 'name', priority => (fields ->> 'priority')::integer,
    payload => coalesce((fields ->> 'payloadText')::json, input -> 'payload'),
    metadata => coalesce((fields ->> 'metadataText')::json, input -> 'metadata'),
    key => fields ->> 'key', group_name => fields ->> 'group', delay_ms => (fields ->> 'delayMs')::integer,
    run_at => (fields ->> 'runAt')::timestamptz, deadline => (fields ->> 'deadline')::timestamptz,
    max_attempts => (fields ->> 'maxAttempts')::integer, timeout_ms => (fields ->> 'timeoutMs')::integer,
    expires_at => (fields ->> 'expiresAt')::timestamptz, ttl_ms => (fields ->> 'ttlMs')::integer,
    on_duplicate => fields ->> 'onDuplicate', max_delay_ms => (fields ->> 'maxDelayMs')::integer,
    tags => case when fields ? 'tags' then array(select jsonb_array_elements_text(fields -> 'tags')) end,
    depends_on => depends_on, run_if_failed => (fields ->> 'runIfFailed')::boolean);
end $$;
