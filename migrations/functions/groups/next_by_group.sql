-- The tickets that a claim or drain would take next from one band of a queue that is served by group, as merge_groups
-- gives them. Each can only come from one of the first `wanted` groups, and a group without room is never looked at.
create or replace function ticketq.next_by_group(q ticketq.queues, band_number integer, wanted integer, claiming boolean)
returns record
language plpgsql as $$
declare
  present bigint := (select * from ticketq.generation_of(q.id));
  heads ticketq.group_heads[];
  rooms integer[];
  chosen record;
begin
  select coalesce(array_agg(head), '{}'), array_agg(case when claiming then (head).claim_room else (head).drain_room end) into heads, rooms
  from (
    (select h from ticketq.group_heads h where queue_id = q.id and generation = present and band = band_number and claim_room > 0
      order by rank, turn, ticket_id limit wanted)
    union all
    select h from ticketq.group_heads h
    where not claiming and queue_id = q.id and generation = present and band = band_number and claim_room = 0 and drain_room > 0
  ) first (head);

  -- Among many groups each usually gives only its first ticket, and then there is nothing to merge. That is so if it has
  -- no room for a second, or if it has no retries in front and its next turn comes after that of the last of these groups.
  if claiming and (1 = all(rooms) or (q.ordering = 'FAIR' and cardinality(heads) = wanted)) then
    select array_agg(w.ctid) as ctids, array_agg(h.ticket_id) as ids, array_agg(run_at) as run_ats, array_agg(attempt) as attempts,
      array_agg(bytes) as sizes, array_agg(h.group_name) as groups, array_agg(claim_room) as rooms, array_agg(h.rank) as ranks,
      array_agg(h.turn) as turns, array_agg(next_turn) as next_turns, sum(bytes) as bytes
    into chosen
    from unnest(heads) h cross join lateral (
      select ctid, run_at, attempt, bytes, turn as kept, h.next_turns[1] + h.stride * (turn is null)::integer as next_turn
      from ticketq.waiting where (queue_id, band, rank, ticket_id) = (q.id, band_number, h.rank, h.ticket_id) offset 0
    ) w
    having count(*) = cardinality(heads)
      and bool_and(claim_room = 1 or (kept is null and (h.rank, next_turn) > ((heads[wanted]).rank, (heads[wanted]).turn)));
    if found then return chosen; end if;
  end if;

  chosen := ticketq.merge_groups(q, heads, rooms, wanted);
  if coalesce(cardinality(chosen.ids), 0) >= least(wanted, cardinality(heads)) then return chosen; end if;

  -- Some head has no ticket. A replica of release 0.1 leaves such heads behind when it lifts a group limit.
  insert into ticketq.group_changes (queue_id, groups)
  values (q.id, array(select group_name from ticketq.group_heads where queue_id = q.id));
  perform ticketq.refresh_groups(q);
  return ticketq.next_by_group(q, band_number, wanted, claiming);
end $$;
