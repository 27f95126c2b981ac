-- Ranges of keys, in order, that hold every ticket in one band of the line. A served ticket leaves a dead index entry
-- until a vacuum, which an old snapshot can put off for hours. The ranges leave out most of those: all that come before
-- the first ticket, and meanwhile at each busy priority all that come before its own first ticket.
--
-- No ticket is missed. Either sequence_events saw it when it last stored these starts, or its row is still in `changes`
-- and moves them back here. Postgres sorts NaN after every number.
create or replace function ticketq.scan_ranges(queue integer, band_number integer)
returns table (from_rank double precision, from_id bigint, before_rank double precision)
language sql stable as $$
  select greatest(r.rank, first.rank), least(case when r.rank >= first.rank then r.id else t.floor_id end, joined.id), r.before_rank
  from (select min(first_rank) as rank, min(first_id) as id from ticketq.pending_changes(queue) where target = 'WAITING') joined
  left join lateral (select * from ticketq.totals where (queue_id, state, band) = (queue, 'WAITING', band_number) offset 0) t on true
  cross join lateral (select least(t.floor_rank, joined.rank)) first (rank)
  cross join lateral (
    select unnest('{-infinity}'::double precision[] || t.start_ranks), unnest(t.floor_id || t.start_ids),
      unnest(t.start_ranks || 'NaN'::double precision)
  ) r (rank, id, before_rank)
  where r.before_rank > first.rank
$$;
