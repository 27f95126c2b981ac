-- The first band whose maxPriority covers the priority, else the last.
create or replace function ticketq.band_of(bands jsonb, priority smallint) returns smallint
language sql immutable as $$
  select case when bands = '[]' then 0 else
    jsonb_array_length(jsonb_path_query_array(
      bands - -1, '$[*] ? (@.maxPriority < $priority)', ('{"priority":' || priority::text || '}')::jsonb))
  end::smallint
$$;
