-- Gives tickets back untried, so the attempt is not counted. An `unheard` lease is one whose claim lost its caller.
-- It stays if a repeat of that claim has been given it meanwhile. An item of `pauses` is null, GROUP or QUEUE.
create or replace function ticketq.release_tickets(
  queue text, ids bigint[], nonces bigint[], delays integer[], unheard boolean[] default null, pauses text[] default null
) returns setof ticketq.lease_result
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := ticketq.lock_queue(queue);
  held bigint[];
  now timestamptz;
  next record;
begin
  if pauses is not null then q := ticketq.pause_for_leases(q, ids, nonces, delays, pauses); end if;
  held := ticketq.lock_leases(q, ids, nonces);
  now := ticketq.clock();
  if held <> ids then perform ticketq.end_cancelled_leases(q, ids, nonces); end if;
  held := array(
    select ticket_id from ticketq.leases
    where ticket_id = any(held) and (repeated and unheard[width_bucket(ticket_id, ids)]) is not true order by ticket_id);

  with released as (
    update ticketq.leases
    set attempt = attempt - 1, run_at = now + interval '1 millisecond' * delays[width_bucket(ticket_id, ids)],
      -- A ticket can be put off any number of times, so it would starve other groups if it kept its turn.
      turn = case when delays[width_bucket(ticket_id, ids)] = 0 and pauses[width_bucket(ticket_id, ids)] is null then turn end
    where ticket_id = any(held) returning ticket_id, run_at
  )
  select array_agg(ticket_id) filter (where run_at > now) as later, array_agg(ticket_id) filter (where run_at = now) as at_once
  into next from released;

  perform ticketq.move_tickets(q, 'RELEASED', next.later, 'SCHEDULED');
  perform ticketq.move_tickets(q, 'RELEASED', next.at_once, 'WAITING');
  return query select * from ticketq.lease_results(q, ids, held);
end $$;
