-- A cursor over one band in the order of service. Each fetch locks a row, and passes over those that others hold.
-- A queue that is served by group needs no row locks, since whoever takes its tickets out of line has the limit lock.
create or replace function ticketq.open_band(q ticketq.queues, band_number integer, wanted integer, claiming boolean) returns refcursor
language plpgsql as $$
declare
  line refcursor;
  next record;
  now timestamptz := clock_timestamp();
begin
  if ticketq.serves_by_group(q) then
    next := ticketq.next_by_group(q, band_number, wanted, claiming);
    open line no scroll for
      select unnest(next.ctids) as ctid, unnest(next.ids) as ticket_id, unnest(next.run_ats) as run_at, unnest(next.attempts) as attempt,
        unnest(next.sizes) as bytes, unnest(next.groups) as group_name, unnest(next.rooms) as room, unnest(next.ranks) as rank,
        unnest(next.turns) as turn, unnest(next.next_turns) as next_turn;
  else
    open line no scroll for
      select w.* from ticketq.scan_ranges(q.id, band_number) r cross join lateral (
        select ctid, ticket_id, run_at, attempt, bytes from ticketq.waiting
        where queue_id = q.id and band = band_number and (rank, ticket_id) >= (r.from_rank, r.from_id) and rank < r.before_rank
          and (expires_at > now) is not false
        order by rank, ticket_id for update skip locked
      ) w;
  end if;
  return line;
end $$;
