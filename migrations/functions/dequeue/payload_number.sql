-- The number at a path of a payload, or null. It never throws: one payload must not fail a batch.
create or replace function ticketq.payload_number(payload json, path text[]) returns double precision
language plpgsql immutable as $$
declare
  -- `#>` refuses a document with U+0000 or half a surrogate pair anywhere in it.
  value json := regexp_replace(payload::text, '\\u(0000|[dD][89a-fA-F][0-9a-fA-F]{2})', '\\ufffd', 'g')::json #> path;
begin
  return case when json_typeof(value) = 'number' then value::text::double precision end;
end $$;
