-- An arrival as an item of the `options` of create_tickets. The payload is left out, since one that holds U+0000 could
-- not be parsed again.
create or replace function ticketq.options_of(arrival ticketq.arrivals) returns json
language sql stable as $$
  select json_strip_nulls(to_json(json_populate_record(arrival, '{"payload": null, "depends_on": null}')))
$$;
