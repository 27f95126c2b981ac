-- Each ticket with its state, found in one snapshot wherever it is.
-- `offset 0` keeps each lookup a probe by primary key, whatever the statistics say.
--
-- A json operator fails on a value that holds U+0000. The json columns therefore come from the last lookup, which
-- refers to the queue: a query's conditions on them are then tried only on rows that its other conditions let through.
create or replace view ticketq.ticket_rows as
select t.id as insertion_id, ticketq.ticket_uuid(t.id, t.secret) as id, t.queue_id, q.name as queue, t.name, t.priority,
  s.payload, s.state, t.key, t.group_name, ticketq.optional_fields(t, q.timeout_ms) as optional_fields,
  -- By priority, since a finished ticket is not re-ranked when the bands change.
  q.bands -> ticketq.band_of(q.bands, t.priority)::integer ->> 'name' as band, t.band as band_number, t.rank,
  s.attempt, t.max_attempts, t.created_at, s.run_at, t.deadline, s.worker, s.lease_expires_at, s.finished_at,
  s.result, s.result_error, s.progress, s.started_at,
  case when s.state = 'CANCELLED' then coalesce(s.cancel_reason::text, 'REQUESTED') end as cancel_reason,
  t.bytes + coalesce(octet_length(s.result::text), octet_length(s.result_error), 0)
    + coalesce(octet_length(s.progress::text), 0) + f.bytes as bytes,
  f.bytes as failure_bytes
from ticketq.tickets t
cross join lateral (select id, name, bands, timeout_ms from ticketq.queues where id = t.queue_id offset 0) q
cross join lateral (
  select coalesce(sum(octet_length(message) + coalesce(octet_length(detail), 0)), 0)::integer as bytes
  from ticketq.failures where ticket_id = t.id
) f
cross join lateral (
  select t.payload, * from (
    select 'WAITING'::ticketq.state, attempt, run_at, null::text, null::timestamptz, null::timestamptz, null::json, null::text, null::json,
      null::ticketq.cancel_reason, started_at
    from ticketq.waiting where (queue_id, band, rank, ticket_id) = (q.id, t.band, t.rank, t.id)
    union all
    select state, attempt, run_at, worker, null, finished_at, result, result_error, progress, cancel_reason, started_at
    from ticketq.outcomes where ticket_id = t.id
    union all
    select 'CLAIMED', attempt, run_at, worker, expires_at, null, null, null, progress, null, started_at
    from ticketq.leases where ticket_id = t.id
    union all
    select 'SCHEDULED', attempt, run_at, null, null, null, null, null, null, null, started_at
    from ticketq.scheduled where ticket_id = t.id
    union all
    select 'BLOCKED', attempt, run_at, null, null, null, null, null, null, null, started_at
    from ticketq.blocked where ticket_id = t.id
  ) found
  limit 1
) s (payload, state, attempt, run_at, worker, lease_expires_at, finished_at, result, result_error, progress, cancel_reason, started_at);
