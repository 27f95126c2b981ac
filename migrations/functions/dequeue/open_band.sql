-- A cursor over one band in the order of service.
create or replace function ticketq.open_band(q ticketq.queues, band_number integer, wanted integer, claiming boolean) returns refcursor
language plpgsql as $$
declare
  line refcursor;
  next record;
begin
  if not ticketq.serves_by_group(q) then return ticketq.lock_in_order(q.id, band_number); end if;

  -- This needs no row locks, since whoever takes such a queue's tickets out of line has the limit lock.
  next := ticketq.next_by_group(q, band_number, wanted, claiming);
  open line no scroll for
    select unnest(next.ctids) as ctid, unnest(next.ids) as ticket_id, unnest(next.run_ats) as run_at, unnest(next.attempts) as attempt,
      unnest(next.sizes) as bytes, unnest(next.groups) as group_name, unnest(next.rooms) as room, unnest(next.ranks) as rank,
      unnest(next.turns) as turn, unnest(next.next_turns) as next_turn;
  return line;
end $$;
