-- The upper bounds of the buckets in which run times are counted, in milliseconds.
create or replace function ticketq.run_time_bounds() returns real[]
language sql immutable as $$
  select '{10, 50, 100, 250, 1000, 2500, 10000, 30000, 60000, 300000, 1800000, 7200000}'::real[]
$$;
