-- Takes a lease token apart, as src/model/lease.ts does. A null token gives nulls.
create or replace function ticketq.parse_lease(field text, lease text, out ticket_id bigint, out nonce bigint, out queue text)
language plpgsql as $$
declare
  parts text[] := regexp_match(lease, '^([0-9a-f]{16})\.([0-9]{1,15})\.([A-Za-z0-9_.:-]+)$');
begin
  if lease is not null and parts is null then
    perform ticketq.raise_error('BAD_USER_INPUT', 'INVALID_VALUE', field || ' is not a lease that claimTickets gave.', json_build_array(field));
  end if;
  nonce := ('x' || parts[1])::bit(64)::bigint;
  ticket_id := parts[2];
  queue := parts[3];
end $$;
