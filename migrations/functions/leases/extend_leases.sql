-- Moves the end of leases, but not past their time limits, and stores the progress and log lines of those that report some.
-- No ticket changes state.
create or replace function ticketq.extend_leases(
  queue text, ids bigint[], nonces bigint[], lease_lengths integer[], given_progress json[],
  log_ids bigint[] default null, log_messages text[] default null
) returns setof ticketq.lease_result
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := (select queues from ticketq.queues where name = queue collate "C");
  held bigint[] := ticketq.lock_leases(q, ids, nonces);
  reports json[] := given_progress;
  now timestamptz := ticketq.clock();
begin
  update ticketq.leases set
    expires_at = least(timeout_at, now + interval '1 millisecond' * coalesce(lease_lengths[width_bucket(ticket_id, ids)], lease_ms)),
    progress = coalesce(reports[width_bucket(ticket_id, ids)], progress)
  where ticket_id = any(held);
  if log_ids is not null then perform ticketq.append_logs(held, log_ids, log_messages); end if;
  return query select * from ticketq.lease_results(q, ids, held);
end $$;
