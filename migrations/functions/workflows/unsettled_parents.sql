-- The tickets, in order, with a cancelled child that may be about to be revived. Such a parent must not run yet, or it
-- would take that child for finished.
create or replace function ticketq.unsettled_parents() returns bigint[]
language plpgsql stable as $$
begin
  return array(
    select distinct c.parent_id from ticketq.workflow_changes w
    cross join lateral (select parent_id from ticketq.children where ticket_id = w.ticket_id offset 0) c
    where w.kind in ('DEPENDENCY', 'ANCESTOR') order by 1);
end $$;
