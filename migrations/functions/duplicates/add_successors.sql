-- A ticket that has ever been claimed is not replaced. The first input that would replace it becomes its successor, and
-- holds the key for the inputs after it. This gives the holders as they then are, and the new tickets that must be BLOCKED:
-- successors, and those that would replace a cancelled ticket whose worker has not let go.
create or replace function ticketq.add_successors(
  q ticketq.queues, ids bigint[], keys text[], groups text[], replacing boolean[], inout holder_ids bigint[], out blocked_ids bigint[]
)
language plpgsql as $$
begin
  -- lock_holders has done this, unless a key has changed hands since. No holder can be claimed from here on.
  perform ticketq.lock_tickets(q, array(select id from unnest(holder_ids, replacing) h (id, replaces) where replaces),
    ticketq.unfinished_states());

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
    -- The lock makes a worker that is letting go wait, and then find the new ticket.
    array_agg(id) filter (where id = successor or (replaces and id = holder and exists (
      select from ticketq.cancelled_leases c where (c.key, c.queue_id) = (given.key collate "C", q.id) for share)))
  into holder_ids, blocked_ids from given;
end $$;
