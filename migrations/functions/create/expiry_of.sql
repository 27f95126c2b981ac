-- When a ticket that is created at this moment expires, if it does.
create or replace function ticketq.expiry_of(at timestamptz, expires_at timestamptz, ttl_ms integer) returns timestamptz
language sql stable as $$
  select coalesce(expires_at, at + ttl_ms * interval '1 millisecond')
$$;
