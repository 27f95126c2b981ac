-- The worst status among a ticket's dependencies. `ticket_id + 0` is how the index dependencies_unmet has that column.
create or replace function ticketq.status_of_dependencies(ticket bigint) returns ticketq.dependency_status
language plpgsql stable as $$
begin
  return coalesce(
    (select status from ticketq.dependencies where ticket_id + 0 = ticket and status <> 'MET' order by status desc limit 1), 'MET');
end $$;
