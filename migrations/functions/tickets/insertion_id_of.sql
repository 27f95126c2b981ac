-- The reverse of ticket_uuid.
create or replace function ticketq.insertion_id_of(id uuid) returns bigint
language sql immutable as $$
  select ('x' || right(id::text, 12))::bit(48)::bigint
$$;
