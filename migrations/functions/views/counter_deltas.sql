-- What the rows still in `changes` add to `counters`. A bucket includes its upper bound, and times are whole milliseconds.
create or replace view ticketq.counter_deltas as
  select q.id as queue_id, d.*
  from ticketq.queues q, lateral (
    select coalesce(counter, 'retries') as name, 0 as bucket, size as total, 0::double precision as total_ms
    from ticketq.pending_changes(q.id) where counter is not null or kind = 'RETRIED'
    union all
    select 'run_times', width_bucket(ms - 0.5::real, ticketq.run_time_bounds()), attempts, greatest(0, ms)::double precision * attempts
    from ticketq.pending_changes(q.id), unnest(run_times) ms, lateral (select size / cardinality(run_times)) each_item (attempts)
    where run_times is not null and ms is not null
    offset 0
  ) d;
