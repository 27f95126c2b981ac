-- Notes for the children of each of these tickets that the matching ancestor has been cancelled or requeued.
-- That cannot matter to a child that has completed, unless it has children of its own.
create or replace function ticketq.tell_children(parent_ids bigint[], ancestor_ids bigint[]) returns void
language plpgsql as $$
begin
  perform ticketq.note_changes('ANCESTOR', array_agg(c.ticket_id), array_agg(p.ancestor_id))
  from unnest(parent_ids, ancestor_ids) p (id, ancestor_id)
  cross join lateral (select ticket_id from ticketq.children where parent_id = p.id offset 0) c
  where not exists (select from ticketq.outcomes where ticket_id = c.ticket_id and state in ('COMPLETED', 'DRAINED') offset 0)
    or exists (select from ticketq.children where parent_id = c.ticket_id offset 0);
end $$;
