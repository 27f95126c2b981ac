-- Refuses a payload from SQL that the API would refuse: too large, too deep, or with a number that a reader would round.
create or replace function ticketq.check_payload(payload json) returns void
language plpgsql set extra_float_digits = 1 as $$
declare
  bare text;
  numeral text;
  exact boolean;
begin
  if octet_length(payload::text) > 1048576 then
    perform ticketq.raise_error('BAD_USER_INPUT', 'TOO_LARGE', 'payload may be at most 1048576 bytes of JSON.', '["payload"]');
  end if;
  bare := regexp_replace(regexp_replace(payload::text, '\\.', '', 'g'), '"[^"]*"', '', 'g');

  if length(bare) > 200 and 100 < (
    select max(depth) from (
      select sum(case when bracket in ('[', '{') then 1 else -1 end) over (order by n) as depth
      from string_to_table(regexp_replace(bare, '[^][{}]+', '', 'g'), null) with ordinality b (bracket, n)) depths
  ) then
    perform ticketq.raise_error('BAD_USER_INPUT', 'TOO_LARGE', 'payload may be at most 100 levels deep.', '["payload"]');
  end if;

  for numeral in
    select n from regexp_split_to_table(bare, '[][{},:[:space:]]+') n where length(n) > 15 or n ~ '[eE][+-]?\d{3}'
  loop
    begin
      exact := numeral::numeric = numeral::double precision::text::numeric;
    exception when numeric_value_out_of_range then
      exact := false;
    end;
    if not exact then
      perform ticketq.raise_error('BAD_USER_INPUT', 'INVALID_VALUE',
        'payload has a number that would be rounded; send it as a string.', '["payload"]');
    end if;
  end loop;
end $$;
