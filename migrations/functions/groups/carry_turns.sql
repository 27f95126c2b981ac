-- The `ranks` and `next_turns` of a group whose first ticket now has `first_rank`. `served` is null, or a pair: the rank that
-- the group has just been served and its next turn there. Turns at later ranks are kept, so that a group does not lose
-- its place among routine tickets each time that it sends an urgent one. About 32 are kept, which bounds the row.
create or replace function ticketq.carry_turns(
  queue integer, generation bigint, old_ranks double precision[], old_turns double precision[], served double precision[],
  first_rank double precision, stride integer
) returns table (ranks double precision[], next_turns double precision[])
language sql stable as $$
  select first_rank || known.ranks[width_bucket(first_rank, known.ranks) + 1 : 32],
    next.turn || known.turns[width_bucket(first_rank, known.ranks) + 1 : 32]
  from (
    select case when served is null then old_ranks else served[1] || old_ranks[width_bucket(served[1], old_ranks) + 1 :] end as ranks,
      case when served is null then old_turns else served[2] || old_turns[width_bucket(served[1], old_ranks) + 1 :] end as turns
    offset 0
  ) known, ticketq.next_turn(queue, generation, first_rank, known.turns[array_position(known.ranks, first_rank)], stride) next
$$;
