-- Postgres's JSON operators refuse a document with U+0000 or half a surrogate pair anywhere in it. This gives the text of
-- one with each of those spelled out after U+FFFD. It first sets aside escaped backslashes and whole pairs.
create or replace function ticketq.readable_json(document json) returns text
language plpgsql immutable as $$
declare
  written text := document::text;
begin
  if strpos(written, '\u') = 0 then return written; end if;
  written := replace(written, '\\', '\u005c');
  written := regexp_replace(written, '\\u([dD][89abAB]..)\\u([dD][c-fC-F]..)', '\\U\1\\U\2', 'g');
  written := regexp_replace(written, '\\u(0000|[dD][89a-fA-F]..)', '\\ufffd\1', 'g');
  return replace(written, '\U', '\u');
end $$;
