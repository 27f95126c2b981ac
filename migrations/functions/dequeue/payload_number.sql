-- The number at a path of a payload, or null. It never throws: one payload must not fail a batch.
create or replace function ticketq.payload_number(payload json, path text[]) returns double precision
language plpgsql immutable as $$
declare
  value json := ticketq.readable_json(payload)::json #> path;
begin
  return case when json_typeof(value) = 'number' then value::text::double precision end;
end $$;
