-- The way to look at tickets from SQL. Replicas of release 0.1 read it too, and break if its columns change.
create or replace view ticketq.ticket_details as
select insertion_id, id, queue_id, queue, name, priority, payload, state, key, group_name, band, band_number, rank,
  attempt, max_attempts, created_at, run_at, deadline, worker, lease_expires_at, finished_at, result, progress,
  bytes, failure_bytes
from ticketq.ticket_rows;
