-- Tickets in the order asked for, stopping before the one that would pass max_bytes but never before
-- the first. It is stable, so it sees the snapshot in which its caller chose the ids.
create or replace function ticketq.read_tickets(ids bigint[], max_bytes bigint, counting_failures boolean)
returns setof ticketq.ticket_rows
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  ticket ticketq.ticket_rows;
  bytes_so_far bigint := 0;
begin
  for ticket in
    select d.* from unnest(ids) wanted (id)
    cross join lateral (select * from ticketq.ticket_rows where insertion_id = wanted.id offset 0) d
  loop
    if not counting_failures then ticket.bytes := ticket.bytes - ticket.failure_bytes; end if;
    exit when bytes_so_far > 0 and bytes_so_far + ticket.bytes > max_bytes;
    bytes_so_far := bytes_so_far + ticket.bytes;
    return next ticket;
  end loop;
end $$;
