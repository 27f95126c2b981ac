-- Ends leases without counting the attempt. Each ticket is BLOCKED until one of its waits is over, or its time is up.
-- One that is given nothing to wait for comes straight back. An item of `given_signals` is a name. One of `any_names` is a JSON
-- list of names, each of a step that created children, or else of a signal.
create or replace function ticketq.suspend_tickets(
  queue text, ids bigint[], nonces bigint[], await_children boolean[], given_signals text[], untils text[], any_names json[] default null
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
  update ticketq.blocked b set (for_children, for_signals, for_steps, wake_at, run_at) = (
    select children, named.signals, named.steps, coalesce(until, case when only_sleeps then now end),
      greatest(now, case when only_sleeps then until end)
    from width_bucket(b.ticket_id, ids) n,
      lateral (select await_children[n] is true, given_signals[n], untils[n]::timestamptz) asked (children, signal, until),
      lateral (
        select coalesce(array_agg(awaited) filter (where place is null), nullif(array[signal], '{null}')) as signals,
          array_agg(place) filter (where place is not null) as steps
        from json_array_elements_text(any_names[n]) awaited left join lateral (
          select place from ticketq.steps s
          where (s.ticket_id, is_signal, name) = (b.ticket_id, false, awaited collate "C") and first_child_id is not null offset 0
        ) step on true
      ) named,
      lateral (select not children and num_nonnulls(named.signals, named.steps) = 0) s (only_sleeps))
  where ticket_id = any(held);
  perform ticketq.review_blocked(q, held);
  return query select * from ticketq.lease_results(q, ids, held);
end $$;
