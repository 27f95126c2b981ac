-- Refuses a value from SQL that the API would refuse: too large, too deep, or with a number that a reader would round.
create or replace function ticketq.check_json(field text, value json, max_bytes integer) returns void
language plpgsql set extra_float_digits = 1 as $$
declare
  path json := json_build_array(field);
  bare text;
  numeral text;
  exact boolean;
begin
  if octet_length(value::text) > max_bytes then
    perform ticketq.raise_error('BAD_USER_INPUT', 'TOO_LARGE', format('%s may be at most %s bytes of JSON.', field, max_bytes), path);
  end if;
  -- Most values are too short to be deep, and have no long number.
  if octet_length(value::text) <= 200 and value::text !~ '[\d.]{15}|[eE][+-]?\d{3}' then return; end if;
  bare := regexp_replace(regexp_replace(value::text, '\\.', '', 'g'), '"[^"]*"', '', 'g');

  if length(bare) > 200 and 100 < (
    select max(depth) from (
      select sum(case when bracket in ('[', '{') then 1 else -1 end) over (order by n) as depth
      from string_to_table(regexp_replace(bare, '[^][{}]+', '', 'g'), null) with ordinality b (bracket, n)) depths
  ) then
    perform ticketq.raise_error('BAD_USER_INPUT', 'TOO_LARGE', field || ' may be at most 100 levels deep.', path);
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
        field || ' has a number that would be rounded; send it as a string.', path);
    end if;
  end loop;
end $$;
