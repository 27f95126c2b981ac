-- Whether a state is one of those in `outcomes`. A test holds this equal to src/model/states.ts.
create or replace function ticketq.is_finished(state ticketq.state) returns boolean
language sql immutable as $$
  select state in ('COMPLETED', 'DRAINED', 'FAILED', 'CANCELLED')
$$;
