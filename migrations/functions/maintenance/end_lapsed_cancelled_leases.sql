-- Stops waiting for the workers of up to `batch` cancelled tickets whose leases have run out, and gives how many.
create or replace function ticketq.end_lapsed_cancelled_leases(queue text, batch integer) returns integer
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := ticketq.try_lock_queue(queue);
  now timestamptz := ticketq.clock();
  lapsed record;
begin
  select array_agg(ticket_id order by ticket_id) as ids, array_agg(nonce order by ticket_id) as nonces into lapsed
  from (
    select ticket_id, min(nonce) as nonce from (
      select ticket_id, nonce from ticketq.cancelled_leases where queue_id = q.id and expires_at > '-infinity' and expires_at <= now
      order by expires_at limit batch for update skip locked
    ) oldest group by ticket_id
  ) one_for_each_ticket;
  if lapsed.ids is null then return 0; end if;
  perform ticketq.end_cancelled_leases(q, lapsed.ids, lapsed.nonces);
  return cardinality(lapsed.ids);
end $$;
