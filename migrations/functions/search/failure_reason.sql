-- Why a ticket last failed, in a form that is the same for failures with one cause: the line of the message that tells
-- most, with # for each number or id.
create or replace function ticketq.failure_reason(ticket bigint) returns text
language plpgsql stable as $$
declare
  said text := ticketq.telling_line((select message from ticketq.failures where ticket_id = ticket order by id desc limit 1));
begin
  said := regexp_replace(said, '[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|[A-Za-z_]*[0-9][A-Za-z0-9_]*', '#', 'g');
  return left(regexp_replace(said, '-?#(?:[-+.,:/]#)*', '#', 'g'), 200);
end $$;
