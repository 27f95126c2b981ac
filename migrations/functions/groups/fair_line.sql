-- The first `wanted` waiting tickets after a key in one band of a FAIR queue, in the order in which they would be
-- served if no group were held back. With `only_groups` or `only_ids` (sorted), it leaves the other tickets out.
create or replace function ticketq.fair_line(
  queue integer, band_number integer, wanted integer, only_groups text[] default null,
  after_rank double precision default '-infinity', after_turn double precision default 0, after_id bigint default 0,
  only_ids bigint[] default null
) returns table (ticket_id bigint, rank double precision, turn double precision)
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off
set plan_cache_mode = force_generic_plan set work_mem = '32MB'
as $$
declare
  q ticketq.queues := (select queues from ticketq.queues where id = queue);
  present bigint := (select * from ticketq.generation_of(queue));
  heads ticketq.group_heads[];
  pending record;
  merged record;
begin
  -- The caller has refreshed the heads, but tickets may have been served or cancelled since.
  select (select coalesce(sum(cardinality(groups)), 0) from ticketq.group_changes where queue_id = q.id and id > present) as changed_groups, (
    select jsonb_object_agg(s.name, array[s.rank, s.next_turn] order by s.rank, s.next_turn)
    from ticketq.group_changes c, unnest(c.groups, c.ranks, c.next_turns) s (name, rank, next_turn)
    where c.queue_id = q.id and c.id > present and c.ranks is not null and ticketq.band_of(q.bands, s.rank::smallint) = band_number
  ) as served into pending;

  if only_ids is not null then
    only_groups := array(select distinct coalesce(group_name, '') from ticketq.tickets where id = any(only_ids));
  end if;
  if only_groups is not null then
    heads := array(
      select h from ticketq.group_heads h where group_name = any(only_groups) and (queue_id, generation, band) = (q.id, present, band_number));
  else
    -- A group whose head is before the key, or is not in the order at all, may have tickets anywhere after it.
    -- So may any group under strictGroups, where a head can have more urgent tickets behind it.
    heads := array(
      (select h from ticketq.group_heads h
        where (queue_id, generation, band) = (q.id, present, band_number) and claim_room > 0
          and (h.rank, h.turn, h.ticket_id) > (after_rank, after_turn, after_id)
        order by h.rank, h.turn, h.ticket_id limit case when not q.strict_groups then wanted + pending.changed_groups end)
      union all
      select h from ticketq.group_heads h
      where (queue_id, generation, band) = (q.id, present, band_number) and claim_room > 0
        and (h.rank, h.turn, h.ticket_id) <= (after_rank, after_turn, after_id)
      union all
      select h from ticketq.group_heads h where (queue_id, generation, band) = (q.id, present, band_number) and claim_room = 0);
  end if;

  -- A group that has been served since goes on from the turn that the claim noted. Marking it as held back makes
  -- merge_groups look that turn up.
  if pending.served is not null then
    heads := array(
      select case when served is null then h else jsonb_populate_record(h, jsonb_build_object(
        'claim_room', 0, 'ranks', (served -> 0)::float8 || h.ranks, 'next_turns', (served -> 1)::float8 || h.next_turns)) end
      from unnest(heads) h, lateral (select pending.served -> h.group_name) s (served));
  end if;

  merged := ticketq.merge_groups(q, heads, null, wanted, after_rank, after_turn, after_id, only_ids);
  return query select unnest(merged.ids), unnest(merged.ranks), unnest(merged.turns);
end $$;
