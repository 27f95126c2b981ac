-- What a dependency in this state means for a ticket that waits for it. A null state is that of a purged one.
create or replace function ticketq.status_for(state ticketq.state, run_if_failed boolean) returns ticketq.dependency_status
language sql immutable as $$
  select case
    when not ticketq.is_finished(state) then 'PENDING'
    when run_if_failed or state in ('COMPLETED', 'DRAINED') then 'MET'
    else 'BROKEN'
  end::ticketq.dependency_status
$$;
