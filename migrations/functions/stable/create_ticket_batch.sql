-- Does what the API's createTickets does, inside the caller's own transaction, by calling create_ticket for each input.
-- `inputs` is a JSON list of the API's TicketInput. It gives a row for each, in order.
create or replace function ticketq.create_ticket_batch(
  inputs json, queue text default 'default', request_id text default null, parent_lease text default null, parent_step text default null
) returns table (id uuid, duplicate boolean)
language plpgsql security definer set search_path = pg_catalog, pg_temp
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
#variable_conflict use_variable
declare
  is_child boolean := num_nonnulls(parent_lease, parent_step) > 0;
  digest text;
  fingerprint text;
  input json;
  ids uuid[] := '{}';
  duplicates boolean[] := '{}';
  code text;
  detail text;
begin
  if (case when json_typeof(inputs) = 'array' then json_array_length(inputs) <= 10000 end) is not true
    or exists (select from json_array_elements(inputs) item where json_typeof(item) <> 'object')
  then
    perform ticketq.raise_error('BAD_USER_INPUT', 'INVALID_VALUE', 'inputs must be a list of at most 10000 objects.', '["inputs"]');
  end if;

  if is_child then
    ids := ticketq.earlier_children(parent_lease, parent_step);
    return query select unnest(ids), false;
    if ids is not null then return; end if;
    ids := '{}';
    -- The children are linked below, and must not be admitted before that.
    set constraints ticketq.admit deferred;
  elsif length(request_id) not between 1 and 255 then
    perform ticketq.raise_error('BAD_USER_INPUT', 'INVALID_VALUE', 'request_id must have 1 to 255 characters.', '["request_id"]');
  elsif request_id is not null then
    digest := 'sql ' || encode(sha256(convert_to(queue || ' ' || request_id, 'UTF8')), 'base64');
    select encode(sha256(convert_to(jsonb_agg(item::jsonb - 'metadata' - 'metadataText')::text, 'UTF8')), 'base64')
    into fingerprint from json_array_elements(inputs) item;
    return query select * from ticketq.recall_sql_request(digest, fingerprint);
    if found then return; end if;
  end if;

  -- A new ticket takes the sequence's latest value. One is drawn first, so that no earlier ticket has that.
  perform nextval('ticketq.ticket_ids');
  begin
    for input in select json_array_elements(inputs) loop
      id := ticketq.create_from_input(queue, input, ids);
      duplicate := ticketq.insertion_id_of(id) <> currval('ticketq.ticket_ids') is true;
      if is_child and (duplicate or id is null) then
        perform ticketq.raise_error('CONFLICT', 'KEY_IN_USE', 'key must be free for a child, which can neither repeat nor replace a ticket.', '["key"]');
      end if;
      if input ->> 'key' is not null then perform nextval('ticketq.ticket_ids'); end if;
      ids := ids || id;
      duplicates := duplicates || duplicate;
      return next;
    end loop;
  exception
    when sqlstate 'TQ000' then
      get stacked diagnostics code = pg_exception_hint, detail = pg_exception_detail;
      if coalesce(detail::jsonb -> 'path' ->> 0, 'queue') = 'queue' then raise; end if;
      perform ticketq.refuse_input(cardinality(ids), code, detail::jsonb, sqlerrm);
    when data_exception then
      perform ticketq.raise_error('BAD_USER_INPUT', 'INVALID_VALUE', format('inputs[%s] has a bad value: %s.', cardinality(ids), sqlerrm),
        json_build_array('inputs', cardinality(ids)));
  end;

  if is_child then
    update ticketq.arrivals a set parent_lease = parent_lease, parent_step = parent_step
    where a.id = any(array(select ticketq.insertion_id_of(unnest(ids))));
  elsif digest is not null and ids <> '{}' then
    insert into ticketq.requests (digest, fingerprint, ticket_ids, duplicates)
    values (digest, fingerprint, array(select ticketq.insertion_id_of(unnest(ids))), duplicates);
  end if;
end $$;
