-- Gives up the keys of tickets that have finished, locking them in the order that acquire_keys does. A key that a ticket
-- shared with its successor or predecessor stays with the other, and a successor may then start.
create or replace function ticketq.release_keys(q ticketq.queues, ids bigint[], keys text[]) returns void
language plpgsql as $$
declare
  freed text;
  shared text[];
begin
  if coalesce(array_remove(keys, null), '{}') = '{}' then return; end if;
  for freed in select k from unnest(keys) k where k is not null order by k collate "C" loop
    delete from ticketq.keys where queue_id = q.id and key = freed collate "C" and predecessor_id is null;
    if not found then shared := shared || freed; end if;
  end loop;
  if shared is null then return; end if;

  perform ticketq.lock_successors(q, shared);
  ids := array(select unnest(ids) order by 1);
  update ticketq.keys
  set ticket_id = case when ticket_id = ids[width_bucket(ticket_id, ids)] then coalesce(predecessor_id, ticket_id) else ticket_id end,
    predecessor_id = null
  where queue_id = q.id and key = any(shared);
  delete from ticketq.keys where queue_id = q.id and key = any(shared) and ticket_id = ids[width_bucket(ticket_id, ids)];
  perform ticketq.review_blocked(q, ticketq.lock_successors(q, shared));
end $$;
