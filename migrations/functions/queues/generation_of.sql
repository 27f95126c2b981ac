-- A queue's present generation: see maintenance/start_generation.sql. It returns a table so that the planner can inline it.
create or replace function ticketq.generation_of(queue integer) returns table (generation bigint)
language sql stable as $$
  select coalesce((select generation from ticketq.generations where queue_id = queue), 0)
$$;
