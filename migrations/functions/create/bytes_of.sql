-- What the fields of a ticket that may be large add to an answer.
create or replace function ticketq.bytes_of(payload json, tags text[], metadata text) returns integer
language sql stable as $$
  select coalesce(octet_length(payload::text), 0) + coalesce(octet_length(tags::text), 0) + coalesce(octet_length(metadata), 0)
$$;
