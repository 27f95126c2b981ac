-- Notes that these groups have been served, a ticket for each item. Under FAIR it also moves the turn being served on.
create or replace function ticketq.record_turns(
  q ticketq.queues, groups text[], ranks double precision[], turns double precision[], next_turns double precision[]
) returns void
language plpgsql as $$
begin
  if q.ordering <> 'FAIR' then
    insert into ticketq.group_changes (queue_id, groups) values (q.id, groups);
    return;
  end if;
  -- A ticket that was moved to the front is served outside the turns.
  if ticketq.is_front_rank((select min(rank) from unnest(ranks) rank)) then
    insert into ticketq.group_changes (queue_id, groups) values (q.id, groups);
    select array_agg(name), array_agg(rank), array_agg(turn), array_agg(next_turn) into groups, ranks, turns, next_turns
    from unnest(groups, ranks, turns, next_turns) s (name, rank, turn, next_turn) where not ticketq.is_front_rank(rank);
    if groups is null then return; end if;
  end if;
  with noted as (
    insert into ticketq.group_changes (queue_id, groups, ranks, next_turns) values (q.id, groups, ranks, next_turns)
  )
  insert into ticketq.served_turns as s (queue_id, generation, rank, turn)
  select q.id, (select * from ticketq.generation_of(q.id)), rank, max(turn)
  from (select unnest(ranks) as rank, unnest(turns) as turn) served group by rank
  on conflict (queue_id, generation, rank) do update set turn = excluded.turn where s.turn < excluded.turn;
end $$;
