-- When a ticket that is created at this moment first becomes due.
create or replace function ticketq.due_at(at timestamptz, run_at timestamptz, delay_ms integer) returns timestamptz
language sql stable as $$
  select greatest(at, run_at, at + delay_ms * interval '1 millisecond')
$$;
