-- Chooses as choose_in_order does, for a queue that has bands or is served by group. Each band has its own cursor, and
-- the bands take turns by smooth weighted round robin: the one with the most credit goes next, and pays for it.
-- The replica keeps `credits` between calls. They are followed by the weights that earned them.
create or replace function ticketq.choose_by_policy(
  q ticketq.queues, wanted integer, max_bytes integer, weights integer[], inout credits integer[], claiming boolean,
  out ctids tid[], out ids bigint[], out run_ats timestamptz[], out attempts integer[], out bytes bigint,
  out groups text[], out ranks double precision[], out turns double precision[], out next_turns double precision[]
)
language plpgsql as $$
declare
  lines refcursor[];
  line refcursor;
  turn integer;
  next record;
  by_group boolean := ticketq.serves_by_group(q);
  size integer := 0;
begin
  -- Credits that were earned under other weights could starve a band.
  if credits[cardinality(weights) + 1:] is distinct from weights then credits := array_fill(0, array[cardinality(weights)]) || weights; end if;

  bytes := 0;
  while size < wanted and bytes <= max_bytes loop
    turn := null;
    for band in 1 .. cardinality(weights) loop
      if weights[band] > 0 and (turn is null or credits[band] + weights[band] > credits[turn] + weights[turn]) then turn := band; end if;
    end loop;
    exit when turn is null;

    if lines[turn] is null then lines[turn] := ticketq.open_band(q, turn - 1, wanted, claiming); end if;
    line := lines[turn];
    fetch line into next;
    if not found then
      weights[turn] := 0;  -- This band is empty, so it gets no more turns.
      continue;
    end if;

    if by_group then
      -- Each band offers all of a group's room, which its bands must share.
      continue when cardinality(weights) > 1 and next.room < wanted and next.room <= cardinality(array_positions(groups, next.group_name));
      groups[size + 1] := next.group_name;
      ranks[size + 1] := next.rank;
      turns[size + 1] := next.turn;
      next_turns[size + 1] := next.next_turn;
    end if;

    size := size + 1;
    ctids[size] := next.ctid;
    ids[size] := next.ticket_id;
    run_ats[size] := next.run_at;
    attempts[size] := next.attempt;
    bytes := bytes + next.bytes;
    for band in 1 .. cardinality(weights) loop
      credits[band] := credits[band] + weights[band];
      credits[turn] := credits[turn] - weights[band];
    end loop;
  end loop;
end $$;
