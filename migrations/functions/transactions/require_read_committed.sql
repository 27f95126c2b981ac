-- An older snapshot would miss links that were made since it was taken, and leave their tickets BLOCKED for ever.
create or replace function ticketq.require_read_committed(field text) returns void
language plpgsql as $$
begin
  if current_setting('transaction_isolation') <> 'read committed' then
    perform ticketq.raise_error('BAD_USER_INPUT', 'INVALID_REQUEST',
      field || ' can be used only in a READ COMMITTED transaction.', json_build_array(field));
  end if;
end $$;
