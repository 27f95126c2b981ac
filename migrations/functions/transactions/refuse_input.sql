-- Raises again an error of create_ticket, in the terms of the caller of create_ticket_batch: `delay_ms` becomes `inputs[2].delayMs`.
create or replace function ticketq.refuse_input(place integer, code text, detail jsonb, message text) returns void
language plpgsql as $$
declare
  field text := detail -> 'path' ->> 0;
  snake text;
  camel text;
begin
  for snake in select (regexp_matches(message, '(?<!\S)[a-z]+(?:_[a-z]+)+', 'g'))[1] where detail ->> 'reason' <> 'UNKNOWN_FIELD' loop
    camel := case snake when 'group_name' then 'group' else left(snake, 1) || substr(replace(initcap(snake), '_', ''), 2) end;
    message := regexp_replace(message, '(?<!\S)' || snake, camel);
    if field = snake then field := camel; end if;
  end loop;
  perform ticketq.raise_error(code, detail ->> 'reason', format('inputs[%s].%s', place, message),
    (jsonb_build_array('inputs', place, field) || ((detail -> 'path') - 0))::json);
end $$;
