-- Ends leases without counting the attempt. Each ticket is BLOCKED until its children have finished, its signal has come,
-- or its time is up. One that is given nothing to wait for, or whose wait is over, comes straight back.
create or replace function ticketq.suspend_tickets(
  queue text, ids bigint[], nonces bigint[], await_children boolean[], signals text[], untils text[]
) returns setof ticketq.lease_result
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues;
  held bigint[];
  now timestamptz;
begin
  perform ticketq.require_release('0.2.0', 'workflows');
  q := ticketq.lock_queue(queue);
  held := ticketq.lock_leases(q, ids, nonces);
  now := ticketq.clock();
  if held <> ids then perform ticketq.end_cancelled_leases(q, ids, nonces); end if;

  update ticketq.leases set attempt = attempt - 1 where ticket_id = any(held);
  perform ticketq.move_tickets(q, 'BLOCKED', held, 'BLOCKED');
  update ticketq.blocked b set (for_children, for_signal, wake_at, run_at) = (
    select children, signal, coalesce(until, case when only_sleeps then now end), greatest(now, case when only_sleeps then until end)
    from width_bucket(b.ticket_id, ids) n,
      lateral (select await_children[n] is true, signals[n], untils[n]::timestamptz) asked (children, signal, until),
      lateral (select not children and signal is null) s (only_sleeps))
  where ticket_id = any(held);
  perform ticketq.review_blocked(q, held);
  return query select * from ticketq.lease_results(q, ids, held);
end $$;
