-- Merges the waiting tickets of some groups of one band into the order of service, and gives the first `wanted` that
-- come after a key. Claims, drains, lists and positions all use it, so they agree. It takes given_rooms[n] at most from
-- given_heads[n], or any number if those are null. With `only_ids`, which is sorted, it leaves the other tickets out.
--
-- It first reads a few tickets of each group. If that was too few for some, it reads more of those and merges again.
create or replace function ticketq.merge_groups(
  q ticketq.queues, given_heads ticketq.group_heads[], given_rooms integer[], wanted integer,
  after_rank double precision default '-infinity', after_turn double precision default 0, after_id bigint default 0,
  only_ids bigint[] default null,
  out ctids tid[], out ids bigint[], out run_ats timestamptz[], out attempts integer[], out sizes integer[], out groups text[],
  out rooms integer[], out ranks double precision[], out turns double precision[], out next_turns double precision[],
  out bytes bigint
)
language plpgsql stable set enable_incremental_sort = off as $$
#variable_conflict use_column
declare
  fair boolean := q.ordering = 'FAIR';
  -- Under strictGroups a head is the group's oldest ticket, and a list must also show the more urgent ones behind it.
  from_heads boolean := given_rooms is not null or not q.strict_groups;
  heads ticketq.group_heads[] := given_heads;
  head_rooms integer[] := given_rooms;
  quotas integer[];
  head_numbers integer[];
  too_few boolean;
  ranges record;
begin
  if cardinality(heads) = 0 then return; end if;
  select array_agg(from_rank) as from_ranks, array_agg(from_id) as from_ids, array_agg(before_rank) as before_ranks
  into ranges from ticketq.scan_ranges(q.id, (heads[1]).band);
  -- Turns spread the tickets evenly over the groups. Other orderings do not, so more are read for those.
  quotas := array_fill((case when fair then wanted else 2 * wanted end - 1) / cardinality(heads) + 2, array[cardinality(heads)]);
  loop
    select array_agg(ctid), array_agg(ticket_id), array_agg(run_at), array_agg(attempt), array_agg(bytes), array_agg(group_name),
      array_agg(room), array_agg(rank), array_agg(turn) filter (where fair), array_agg(next_turn) filter (where fair),
      sum(merged.bytes), array_agg(head_number)
    into ctids, ids, run_ats, attempts, sizes, groups, rooms, ranks, turns, next_turns, bytes, head_numbers
    from (
      select t.*, h.group_name, head_rooms[h.ordinality] as room, h.ordinality as head_number
      from unnest(heads) with ordinality h cross join lateral (
        select placed.*
        from ticketq.ranges_from(ranges.from_ranks, ranges.from_ids, ranges.before_ranks,
          case when from_heads then h.rank else '-infinity' end, h.ticket_id) r
        cross join lateral (
          with own as not materialized (
            -- `ticket_id + 0` is how the index waiting_by_group has that column.
            select ctid, ticket_id + 0 as ticket_id, rank, run_at, attempt, bytes, turn from ticketq.waiting
            where group_name = h.group_name and queue_id = q.id and band = h.band
              and (rank, ticket_id + 0) >= (r.from_rank, r.from_id) and rank < r.before_rank
          ), counted as not materialized (
            -- Tickets that came back and lead their group keep their turns. From the first new one on, turns are counted.
            select *, max(turn) over so_far as kept, (count(*) filter (where turn is null) over so_far)::double precision as new_turns,
              case when rank = h.rank and h.claim_room > 0 then h.next_turns[1] else (
                select turn from ticketq.next_turn(q.id, h.generation, rank, h.next_turns[array_position(h.ranks, rank)], h.stride))
              end as start
            from own where fair window so_far as (partition by rank order by ticket_id rows unbounded preceding)
          )
          (select ctid, ticket_id, rank, run_at, attempt, bytes, 0 as turn, 0 as next_turn from own where not fair order by rank, ticket_id)
          union all
          select ctid, ticket_id, rank, run_at, attempt, bytes,
            case when new_turns = 0 then least(kept, start) else start + (new_turns - 1) * h.stride end, start + new_turns * h.stride
          from counted
          offset 0
        ) placed
        where (rank, turn, ticket_id) > (after_rank, after_turn, after_id)
          and (only_ids is null or ticket_id = only_ids[width_bucket(ticket_id, only_ids)])
        limit least(quotas[h.ordinality], head_rooms[h.ordinality])
      ) t
      order by t.rank, t.turn, t.ticket_id limit wanted
    ) merged;

    -- A group may have more to give if all that was read of it is among these, and its room was not the limit.
    select bool_or(used_up), array_agg(heads[n]), array_agg(head_rooms[n]), array_agg(case when used_up then least(wanted, 8 * taken) else taken + 1 end)
    into too_few, heads, head_rooms, quotas
    from (
      select n, count(*) as taken, count(*) = quotas[n] and count(*) < least(wanted, head_rooms[n]) as used_up
      from unnest(head_numbers) n group by n
    ) counted;
    exit when too_few is not true;
  end loop;
end $$;
