-- Notes that what these tickets wait for must become as urgent as they are.
create or replace function ticketq.pass_on_priorities(ids bigint[], to_children boolean) returns void
language plpgsql as $$
begin
  perform ticketq.note_changes('PRIORITY', array_agg(id), priorities => array_agg(priority)) from (
    select awaited.id, min(t.priority) as priority from ticketq.tickets t
    cross join lateral (
      select dependency_id from ticketq.dependencies where ticket_id = t.id and status = 'PENDING'
      union all
      select ticket_id from ticketq.children where to_children and parent_id = t.id
    ) awaited (id)
    where t.id = any(ids) and t.priority < (select priority from ticketq.tickets where id = awaited.id)
    group by awaited.id
  ) less_urgent;
end $$;
