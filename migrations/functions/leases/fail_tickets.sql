create or replace function ticketq.fail_tickets(
  queue text, ids bigint[], nonces bigint[], messages text[], retries boolean[], delays integer[], details text[] default null
) returns setof ticketq.lease_result
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := ticketq.lock_queue(queue);
  held bigint[] := ticketq.lock_leases(q, ids, nonces);
begin
  perform ticketq.end_attempts(q, held, ids, messages, retries, delays, details);
  if held <> ids then perform ticketq.end_cancelled_leases(q, ids, nonces); end if;
  return query select * from ticketq.lease_results(q, ids, held);
end $$;
