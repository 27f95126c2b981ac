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
  with noted as (
    insert into ticketq.group_changes (queue_id, groups, ranks, next_turns) values (q.id, groups, ranks, next_turns)
  )
  insert into ticketq.served_turns as s (queue_id, rank, turn)
  select q.id, rank, max(turn) from (select unnest(ranks) as rank, unnest(turns) as turn) served group by rank
  on conflict (queue_id, rank) do update set turn = excluded.turn where s.turn < excluded.turn;
end $$;
