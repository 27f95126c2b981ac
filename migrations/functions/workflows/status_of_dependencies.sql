-- The worst status among a ticket's dependencies.
create or replace function ticketq.status_of_dependencies(ticket bigint) returns ticketq.dependency_status
language plpgsql stable as $$
begin
  return coalesce(
    (select status from ticketq.dependencies where ticket_id = ticket and status <> 'MET' order by status desc limit 1), 'MET');
end $$;
