-- A group's next turn at one rank of a FAIR queue. One that begins to wait there, and so has no known turn, comes one
-- stride after the turn being served. One that was held back resumes at that turn, and so does not catch up.
create or replace function ticketq.next_turn(
  queue integer, of_generation bigint, at_rank double precision, known double precision, stride integer
) returns table (turn double precision)
language sql stable as $$
  select greatest(present, least(known, present + stride))
  from (
    select coalesce((select turn from ticketq.served_turns where (queue_id, generation, rank) = (queue, of_generation, at_rank)), 0) as present
    offset 0
  ) s
$$;
