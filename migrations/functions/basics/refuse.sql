-- Fails the statement with one of the API's error codes, which travels as the error's hint.
create or replace function ticketq.refuse(code text, message text) returns void
language plpgsql as $$
begin
  raise exception using errcode = 'TQ000', message = message, hint = code;
end $$;
