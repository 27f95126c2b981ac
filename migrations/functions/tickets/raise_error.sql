-- Fails the statement with one of the API's errors. Its code travels as the error's hint, and its reason and
-- the path of the input at fault as JSON in the detail.
create or replace function ticketq.raise_error(code text, reason text, message text, path json default null) returns void
language plpgsql as $$
begin
  raise exception using errcode = 'TQ000', message = message, hint = code,
    detail = json_strip_nulls(json_build_object('reason', reason, 'path', path));
end $$;
