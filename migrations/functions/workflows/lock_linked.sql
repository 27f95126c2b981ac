-- Locks what a create is about to link its tickets to, queue by queue in the order of their names, and gives the queues.
-- Whoever finishes, cancels or deletes one of those tickets then does so either before the link or in sight of it.
create or replace function ticketq.lock_linked(queue text, dependency_ids bigint[], parent_queue text, parent bigint, parent_nonce bigint)
returns ticketq.queues[]
language plpgsql as $$
declare
  part record;
  q ticketq.queues;
  locked ticketq.queues[];
begin
  for part in
    select name, array_agg(id) filter (where id is not null) as ids from (
      select (select name from ticketq.queues where id = queue_id), id from ticketq.tickets where id = any(dependency_ids)
      union all values (queue, null::bigint), (parent_queue, null)
    ) named (name, id)
    where name is not null group by name order by name collate "C"
  loop
    q := ticketq.lock_for_workflows(part.name, create_missing => part.name = queue);
    if part.name = queue and parent is null and ticketq.is_bounded(q) then perform ticketq.lock_limits(q); end if;
    if part.ids is not null then perform ticketq.lock_tickets(q, part.ids, enum_range(null::ticketq.state)); end if;
    if part.name = parent_queue and ticketq.lock_leases(q, array[parent], array[parent_nonce]) = '{}' then
      perform ticketq.raise_error('CONFLICT', 'LEASE_LOST',
        'parent.lease is no longer current: its ticket was taken back, cancelled or settled.', '["parent", "lease"]');
    end if;
    locked := locked || q;
  end loop;
  return locked;
end $$;
