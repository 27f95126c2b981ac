-- Why a ticket last failed, in a form that is the same for failures with one cause: the line of the message that tells
-- most, with # for each number or id.
create or replace function ticketq.failure_reason(ticket bigint) returns text
language plpgsql stable as $$
declare
  said text := btrim(regexp_replace(
    (select message from ticketq.failures where ticket_id = ticket order by id desc limit 1), '\x1b\[[0-9;]*[A-Za-z]|\r', '', 'g'), E' \t\n');
begin
  if strpos(said, E'\n') > 0 then
    -- Python ends with the error. Others name it above their stack. A program that does neither has said it last.
    said := case when strpos(said, 'Traceback (most recent call last)') > 0 then split_part(said, E'\n', -1) else coalesce(
      substring(said from '(?n)^[\w.$]*(?:Error|Exception)\M.*$'),
      split_part(said, E'\n', case when said ~ '^(Exited with|Killed by) ' then -1 else 1 end))
    end;
  end if;
  -- `ticketq work` puts this before a program's own words, which tell more.
  said := regexp_replace(said, '^(Exited with|Killed by) \w+\. +', '');
  said := regexp_replace(left(btrim(said), 1000), '[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|[A-Za-z_]*[0-9][A-Za-z0-9_]*', '#', 'g');
  return coalesce(nullif(left(regexp_replace(said, '-?#(?:[-+.,:/]#)*', '#', 'g'), 200), ''), '(no message)');
end $$;
