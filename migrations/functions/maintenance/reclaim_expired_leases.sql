-- Fails the attempts of up to `batch` tickets whose lease has lapsed, and gives how many. One that reached its time
-- limit backs off like any failure. One whose worker went silent is tried again at once, unless its lease is spared.
create or replace function ticketq.reclaim_expired_leases(queue text, batch integer, spared_nonces bigint[] default null) returns integer
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := ticketq.try_lock_queue(queue);
  now timestamptz := ticketq.clock();
  lapsed bigint[] := array(select id from unnest(array(
    select ticket_id from ticketq.leases where queue_id = q.id and expires_at > '-infinity' and expires_at <= now
      and expires_at >= coalesce((select first_expiry from ticketq.generations where queue_id = q.id), '-infinity')
      and (nonce = any(spared_nonces) is not true or expires_at >= timeout_at)
    order by expires_at limit batch for update skip locked)) id order by id);
  endings record;
begin
  if lapsed <> '{}' then
    select array_agg(case when timed_out then 'The attempt timed out.' else 'The lease lapsed before the ticket was settled.' end) as messages,
      array_agg(case when not timed_out then 0 end) as delays, count(*) filter (where timed_out) as timeouts
    into endings
    from (select expires_at >= timeout_at is true as timed_out from ticketq.leases where ticket_id = any(lapsed) order by ticket_id) l;
    perform ticketq.end_attempts(q, lapsed, lapsed, endings.messages, array_fill(true, array[cardinality(lapsed)]), endings.delays);
    insert into ticketq.changes (at, queue_id, size, counter) select now, q.id, endings.timeouts, 'timeouts' where endings.timeouts > 0;
  end if;
  return cardinality(lapsed);
end $$;
