-- Tells which of these leases are still current, and changes nothing.
create or replace function ticketq.check_leases(queue text, ids bigint[], nonces bigint[]) returns setof ticketq.lease_result
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := (select queues from ticketq.queues where name = queue collate "C");
begin
  return query
  with current_leases as (
    select ticket_id, expires_at from ticketq.leases
    where ticket_id = any(ids) and queue_id = q.id and nonce = nonces[width_bucket(ticket_id, ids)]
  )
  select ticket_id, true, 'CLAIMED'::ticketq.state, expires_at from current_leases
  union all
  select * from ticketq.lease_results(q, array(select unnest(ids) except select ticket_id from current_leases), '{}');
end $$;
