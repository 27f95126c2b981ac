-- The parts of a band's scan_ranges that lie at or after a key. A statement that looks at many groups works the ranges
-- out once, as three arrays.
create or replace function ticketq.ranges_from(
  from_ranks double precision[], from_ids bigint[], before_ranks double precision[], key_rank double precision, key_id bigint
) returns table (from_rank double precision, from_id bigint, before_rank double precision)
language sql immutable as $$
  select greatest(r.rank, key_rank), case when (r.rank, r.id) < (key_rank, key_id) then key_id else r.id end, r.before_rank
  from (select unnest(from_ranks), unnest(from_ids), unnest(before_ranks)) r (rank, id, before_rank)
  where r.before_rank > key_rank
$$;
