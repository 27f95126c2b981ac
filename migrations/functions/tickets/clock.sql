-- The time, in the whole milliseconds that the API and its cursors can carry.
create or replace function ticketq.clock() returns timestamptz
language sql volatile as $$
  select date_bin('1 millisecond', clock_timestamp(), 'epoch')
$$;
