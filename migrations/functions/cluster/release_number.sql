-- A version such as 0.10.2 in a form that sorts.
create or replace function ticketq.release_number(version text) returns integer[]
language sql immutable as $$
  select string_to_array(substring(version from '^[0-9]+[.][0-9]+[.][0-9]+'), '.')::integer[]
$$;
