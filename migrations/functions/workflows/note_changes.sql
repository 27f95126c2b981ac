-- Leaves these tickets, of any queues, for propagate_changes to look at. The other arrays have an item for each.
create or replace function ticketq.note_changes(
  change ticketq.workflow_change, ids bigint[], ancestor_ids bigint[] default null, priorities smallint[] default null
) returns void
language plpgsql as $$
begin
  if coalesce(ids, '{}') = '{}' then return; end if;
  insert into ticketq.workflow_changes (ticket_id, ancestor_id, queue_id, kind, priority)
  select n.id, n.ancestor_id, t.queue_id, change, n.priority from unnest(ids, ancestor_ids, priorities) n (id, ancestor_id, priority)
  cross join lateral (select queue_id from ticketq.tickets where id = n.id offset 0) t;
end $$;
