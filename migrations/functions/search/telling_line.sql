-- The line of a failure's message that tells most, without colour codes.
create or replace function ticketq.telling_line(message text) returns text
language plpgsql immutable as $$
declare
  said text := btrim(regexp_replace(message, '\x1b\[[0-9;]*[A-Za-z]|\r', '', 'g'), E' \t\n');
begin
  if strpos(said, E'\n') > 0 then
    -- Python ends with the error. Others name it above their stack. A program that does neither has said it last.
    said := case when strpos(said, 'Traceback (most recent call last)') > 0 then split_part(said, E'\n', -1) else coalesce(
      substring(said from '(?n)^[\w.$]*(?:Error|Exception)\M.*$'),
      split_part(said, E'\n', case when said ~ '^(Exited with|Killed by) ' then -1 else 1 end))
    end;
  end if;
  -- `ticketq work` puts this before a program's own words, which tell more.
  return coalesce(nullif(left(btrim(regexp_replace(said, '^(Exited with|Killed by) \w+\. +', '')), 1000), ''), '(no message)');
end $$;
