-- A ticket's public id: a version 8 UUID of 60 random bits and the insertion id, so it needs no index.
-- The secret carries the version digit. src/model/ticket-id.ts takes it apart again.
create or replace function ticketq.ticket_uuid(id bigint, secret bigint) returns uuid
language sql immutable as $$
  select (lpad(to_hex(secret), 16, '0') || '8000' || lpad(to_hex(id), 12, '0'))::uuid
$$;
