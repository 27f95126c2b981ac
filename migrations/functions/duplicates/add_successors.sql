-- A ticket that has ever been claimed is not replaced. The first input that would replace it becomes its successor, and
-- holds the key for the inputs after it. This gives the holders as they then are, and the tickets that must be BLOCKED:
-- successors, and those that would replace a cancelled ticket whose worker has not let go.
create or replace function ticketq.add_successors(
  q ticketq.queues, ids bigint[], keys text[], groups text[], replacing boolean[], inout holder_ids bigint[], out blocked_ids bigint[]
)
language plpgsql as $$
declare
  still_running text[];
  overtaken boolean;
begin
  -- lock_holders has done this, unless a key has changed hands since. No holder can be claimed from here on.
  perform ticketq.lock_tickets(q, array(select id from unnest(holder_ids, replacing) h (id, replaces) where replaces),
    ticketq.unfinished_states());
  still_running := ticketq.keys_still_running(q, keys);

  with given as (
    select g.*, min(id) filter (where replaces and id <> holder and exists (
        select from ticketq.ticket_rows d
        where insertion_id = holder and (started_at is not null or attempt > 0) and d.group_name is not distinct from g.group_name offset 0
      )) over (partition by holder) as successor
    from unnest(ids, holder_ids, keys, groups, replacing) g (id, holder, key, group_name, replaces)
  ), handed_on as (
    insert into ticketq.keys as k (queue_id, key, ticket_id) select q.id, key, id from given where id = successor
    on conflict (queue_id, key) do update set predecessor_id = k.ticket_id, ticket_id = excluded.ticket_id
  )
  select array_agg(case when id >= successor then successor else holder end order by id),
    array_agg(distinct coalesce(successor, holder)) filter (where id = successor or (replaces and key = any(still_running)
      and not exists (select from ticketq.blocked where ticket_id = holder offset 0))),
    bool_or(successor < holder)
  into holder_ids, blocked_ids, overtaken from given;

  -- In a strict group, a successor that is older than its predecessor would wait for it and also hold it up.
  if overtaken then raise lock_not_available using message = 'A newer ticket has just taken the key. Try again.'; end if;
end $$;
