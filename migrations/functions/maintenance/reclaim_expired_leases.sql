-- Fails the attempts of up to `batch` tickets whose lease has lapsed, with no backoff, and gives how many.
create or replace function ticketq.reclaim_expired_leases(queue text, batch integer) returns integer
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := ticketq.try_lock_queue(queue);
  now timestamptz := ticketq.clock();
  lapsed bigint[] := array(select id from unnest(array(
    select ticket_id from ticketq.leases where queue_id = q.id and expires_at > '-infinity' and expires_at <= now
    order by expires_at limit batch for update skip locked)) id order by id);
  size integer[] := array[cardinality(lapsed)];
begin
  if lapsed <> '{}' then
    perform ticketq.end_attempts(q, lapsed, lapsed,
      array_fill('The lease lapsed before the ticket was settled.'::text, size), array_fill(true, size), array_fill(0, size));
  end if;
  return cardinality(lapsed);
end $$;
