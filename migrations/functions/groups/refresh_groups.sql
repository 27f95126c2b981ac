-- Brings a queue's rows in group_heads up to date, for the groups that group_changes names and those whose time to be
-- checked again has come. A change that commits meanwhile keeps its row there, so the next refresh sees it.
create or replace function ticketq.refresh_groups(q ticketq.queues) returns void
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_sort = off set enable_incremental_sort = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  fair boolean := q.ordering = 'FAIR';
  now timestamptz;
  present bigint := (select * from ticketq.generation_of(q.id));
begin
  perform ticketq.lock_limits(q);
  now := ticketq.clock();

  with changes as (
    delete from ticketq.group_changes where queue_id = q.id and id > present returning *
  ), bands as materialized (
    select band, r.* from generate_series(0, greatest(jsonb_array_length(q.bands) - 1, 0)) band, lateral (
      select array_agg(from_rank) as from_ranks, array_agg(from_id) as from_ids, array_agg(before_rank) as before_ranks
      from ticketq.scan_ranges(q.id, band)
    ) r
  ), changed as (
    -- `served` is the last rank that the group was served from this band, and its next turn there.
    select name collate "C" as name, band, min(first_rank) as first_rank, min(first_id) as first_id,
      max(array[rank, next_turn]) filter (where rank is not null and ticketq.band_of(q.bands, rank::smallint) = band) as served
    from (
      select unnest(groups) as name, first_rank, first_id, unnest(ranks) as rank, unnest(next_turns) as next_turn from changes
      union all
      select group_name, rank, ticket_id, null, null from ticketq.group_heads
      where queue_id = q.id and generation = present and recheck_at <= now
    ) named, bands
    group by 1, 2
  )
  merge into ticketq.group_heads h
  using (
    -- For each group and band: its head as it was, then its first ticket, its room and its turns as they are now.
    select c.name, c.band, old.ctid as old_ctid, first.rank, first.ticket_id, room.recheck_at, s.stride,
      case when first.blocked then 0 else room.claim_room end as claim_room,
      case when first.blocked then 0 else room.drain_room end as drain_room,
      coalesce(least(first.turn, turns.next_turns[1]) * fair::integer, 0) as turn, turns.ranks, turns.next_turns
    from changed c
    cross join lateral (select * from bands where band = c.band offset 0) b
    left join lateral (
      select ctid, * from ticketq.group_heads where (group_name, queue_id, generation, band) = (c.name, q.id, present, c.band) offset 0
    ) old on true
    -- Starting from a known key steps over the dead index entries of the tickets served since the last vacuum.
    left join lateral ticketq.first_of_group(q, c.name, c.band,
      case when q.strict_groups then '-infinity' else least(old.rank, c.first_rank) end,
      case when q.strict_groups then 0 when (old.rank, old.ticket_id) < (c.first_rank, c.first_id) then old.ticket_id else c.first_id end,
      b.from_ranks, b.from_ids, b.before_ranks
    ) first on true
    left join lateral (select * from ticketq.group_room(q, present, c.name, now) where first.ticket_id is not null offset 0) room on true
    -- Every weight up to 16 divides this number, and whole turns add up without rounding.
    cross join lateral (select 720720 / room.weight) s (stride)
    left join lateral (
      select * from ticketq.carry_turns(q.id, present, old.ranks, old.next_turns, c.served, first.rank, s.stride)
      where fair and first.ticket_id is not null offset 0
    ) turns on true
    offset 0
  ) new on h.ctid = new.old_ctid
  when matched and new.ticket_id is null then delete
  when matched and (h.ticket_id, h.rank, h.turn, h.recheck_at, h.claim_room, h.drain_room, h.stride, h.next_turns)
    is distinct from (new.ticket_id, new.rank, new.turn, new.recheck_at, new.claim_room, new.drain_room, new.stride, new.next_turns)
  then update set (ticket_id, rank, turn, recheck_at, claim_room, drain_room, stride, ranks, next_turns)
    = (new.ticket_id, new.rank, new.turn, new.recheck_at, new.claim_room, new.drain_room, new.stride, new.ranks, new.next_turns)
  when not matched and new.ticket_id is not null then
    insert (queue_id, generation, group_name, band, ticket_id, rank, turn, recheck_at, claim_room, drain_room, stride, ranks, next_turns)
    values (q.id, present, new.name, new.band, new.ticket_id, new.rank, new.turn, new.recheck_at, new.claim_room, new.drain_room,
      new.stride, new.ranks, new.next_turns);
end $$;
