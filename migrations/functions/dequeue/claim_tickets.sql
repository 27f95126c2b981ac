-- Leases tickets to several calls at once: call n gets the next limits[n] of them, fenced by nonces[n].
-- If a call's request has leases already, nothing is claimed, and the server answers that call with those.
create or replace function ticketq.claim_tickets(
  queue text, limits integer[], max_bytes integer, band_name text, given_credits integer[],
  nonces bigint[], workers text[], lease_lengths integer[], requests bigint[] default null
) returns table (tickets text, at timestamptz, cut_short boolean, credits integer[], retry_in_ms double precision,
  default_lease_ms integer)
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off
set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := ticketq.lock_queue(queue);
  first_places integer[];
  wanted integer := 0;
  taken record;
  bodies record;
begin
  if requests is not null and exists (select from ticketq.leases where request = any(requests)) then
    raise unique_violation using message = 'This claim is a repeat.', constraint = 'leases_by_request';
  end if;

  for n in 1 .. cardinality(limits) loop
    first_places[n] := wanted + 1;
    wanted := wanted + limits[n];
  end loop;

  taken := ticketq.dequeue(q, wanted, max_bytes, true, band_name, given_credits);
  at := ticketq.clock();
  cut_short := taken.cut_short;
  credits := taken.credits;
  retry_in_ms := taken.retry_in_ms;
  default_lease_ms := q.lease_ms;

  if taken.ids is not null then
    bodies := ticketq.read_dequeued(q, taken.ids, taken.run_ats, taken.attempts, at);
    tickets := bodies.tickets;

    insert into ticketq.leases (ticket_id, secret, nonce, run_at, expires_at, queue_id, attempt, lease_ms, worker, key, group_name,
      request, request_place, turn, timeout_at, started_at, generation)
    select id, secret, nonces[call], run_at, at + least(coalesce(lease_lengths[call], q.lease_ms), timeout_ms) * interval '1 millisecond', q.id,
      attempt + 1, coalesce(lease_lengths[call], q.lease_ms), workers[call], key, group_name,
      requests[call], place - first_places[call], turn, at + timeout_ms * interval '1 millisecond', at,
      case when group_name is not null then (select * from ticketq.generation_of(q.id)) end
    from (
      select unnest(taken.ids) as id, unnest(taken.run_ats) as run_at, unnest(taken.attempts) as attempt,
        unnest(bodies.secrets) as secret, unnest(bodies.keys) as key, unnest(bodies.groups) as group_name,
        unnest(taken.turns) as turn, unnest(bodies.timeouts) as timeout_ms, generate_series(1, cardinality(taken.ids)) as place,
        width_bucket(generate_series(1, cardinality(taken.ids)), first_places) as call
    ) claimed;

    perform ticketq.record_move(q, 'CLAIMED', 'WAITING', 'CLAIMED', taken.ids, bodies.secrets, bodies.bands, bodies.groups, bodies.waited_ms);
    if q.rate_limit is not null or ticketq.limits_groups(q, 'rate_limit') then perform ticketq.record_grants(q, bodies.groups); end if;
  end if;
  return next;
end $$;
