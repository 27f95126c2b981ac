-- What the rows still in `changes` add to `counters`. A bucket includes its upper bound, and times are whole milliseconds.
create or replace view ticketq.counter_deltas as
  select queue_id, coalesce(counter, 'retries') as name, 0 as bucket, size as total, 0::double precision as total_ms
  from ticketq.changes where counter is not null or kind = 'RETRIED'
  union all
  select queue_id, 'run_times', width_bucket(ms - 0.5::real, ticketq.run_time_bounds()), 1, ms
  from ticketq.changes, unnest(run_times) ms where run_times is not null;
