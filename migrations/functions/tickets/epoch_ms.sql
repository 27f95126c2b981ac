-- An instant as the server holds it: milliseconds since 1970.
create or replace function ticketq.epoch_ms(instant timestamptz) returns bigint
language sql stable as $$
  select (date_part('epoch', instant) * 1000)::bigint
$$;
