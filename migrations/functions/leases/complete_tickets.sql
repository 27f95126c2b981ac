-- Completes leased tickets. It gives no rows when every lease was current, which is nearly always.
-- `is_followed` says that the same transaction goes on to create or claim in this queue.
create or replace function ticketq.complete_tickets(
  queue text, ids bigint[], nonces bigint[], given_results json[], given_errors text[] default null, is_followed boolean default false
) returns setof ticketq.lease_result
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := ticketq.lock_queue(queue);
  -- Postgres reaches an item in constant time only if the array is held in a variable.
  results json[] := given_results;
  errors text[] := given_errors;
  limits_groups boolean := ticketq.limits_groups(q, 'concurrency');
  done record;
begin
  -- What follows may need the limit lock, and that must be taken before any row is locked.
  if is_followed and (num_nonnulls(q.concurrency, q.rate_limit) > 0 or ticketq.is_bounded(q) or ticketq.serves_by_group(q)) then
    perform ticketq.lock_limits(q);
  end if;

  with ended as (
    delete from ticketq.leases
    where ticket_id = any(ids) and queue_id = q.id and nonce = nonces[width_bucket(ticket_id, ids)]
    returning *
  )
  select array_agg(ticket_id) as ids, array_agg(secret) as secrets, array_agg(run_at) as run_ats, array_agg(attempt) as attempts,
    array_agg(nonce) as nonces, array_agg(progress) as reports, array_agg(key) filter (where key is not null) as keys,
    array_agg(started_at) as started_ats, array_agg(worker) as workers, array_agg(group_name) filter (where limits_groups) as groups,
    array_agg(results[width_bucket(ticket_id, ids)]) filter (where results is not null) as results,
    array_agg(errors[width_bucket(ticket_id, ids)]) filter (where errors is not null) as errors
  into done from ended;

  perform ticketq.finish_tickets(q, 'COMPLETED', 'CLAIMED', 'COMPLETED', ticketq.clock(), done.ids, done.secrets, done.run_ats,
    done.attempts, done.keys, done.groups, reports => done.reports, nonces => done.nonces, results => done.results,
    result_errors => done.errors, started_ats => done.started_ats, workers => done.workers);

  if cardinality(done.ids) is distinct from cardinality(ids) then
    perform ticketq.end_cancelled_leases(q, ids, nonces);
    -- The outcome keeps the nonce, so this also finds a completion that is being repeated.
    return query select * from ticketq.lease_results(q, ids, array(
      select ticket_id from ticketq.outcomes
      where ticket_id = any(ids) and queue_id = q.id and nonce = nonces[width_bucket(ticket_id, ids)] order by ticket_id));
  end if;
end $$;
