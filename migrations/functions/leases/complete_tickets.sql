-- Completes leased tickets. Gives no rows when every lease was current, which is nearly always.
create or replace function ticketq.complete_tickets(
  queue text, ids bigint[], nonces bigint[], given_results json[], given_errors text[] default null
) returns setof ticketq.lease_result
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := ticketq.lock_queue(queue);
  results json[] := given_results;  -- a variable's array has constant-time subscripts
  errors text[] := given_errors;
  at timestamptz := ticketq.clock();
  done record;
begin
  with ended as (
    delete from ticketq.leases
    where ticket_id = any(ids) and queue_id = q.id and nonce = nonces[width_bucket(ticket_id, ids)]
    returning *
  ), finished as (
    insert into ticketq.outcomes (ticket_id, run_at, finished_at, nonce, queue_id, attempt, state, result, result_error, progress)
    select ticket_id, run_at, at, nonce, queue_id, attempt, 'COMPLETED', results[width_bucket(ticket_id, ids)],
      errors[width_bucket(ticket_id, ids)], progress
    from ended
  )
  select array_agg(ticket_id) as ids, array_agg(secret) as secrets, array_agg(key) filter (where key is not null) as keys,
    array_agg(group_name) filter (where q.group_concurrency is not null) as groups
  into done from ended;

  if done.keys is not null then perform ticketq.release_keys(q, done.keys); end if;
  perform ticketq.record_move(q, 'COMPLETED', 'CLAIMED', 'COMPLETED', done.ids, done.secrets, null, done.groups);

  if cardinality(done.ids) is distinct from cardinality(ids) then
    -- The outcome keeps the nonce, so this also finds a completion that is being repeated.
    return query select * from ticketq.lease_results(q, ids, array(
      select ticket_id from ticketq.outcomes
      where ticket_id = any(ids) and queue_id = q.id and nonce = nonces[width_bucket(ticket_id, ids)] order by ticket_id));
  end if;
end $$;
