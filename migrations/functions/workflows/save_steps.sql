-- Stores steps on the tickets whose leases are current. `step_ids` has the ticket of each step.
create or replace function ticketq.save_steps(queue text, ids bigint[], nonces bigint[], step_ids bigint[], names text[], step_values json[])
returns setof ticketq.lease_result
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := (select queues from ticketq.queues where name = queue collate "C");
  held bigint[];
begin
  perform ticketq.require_release('0.2.0', 'workflows');
  held := ticketq.lock_leases(q, ids, nonces);
  perform ticketq.store_steps(id, false, array_agg(name order by n), array_agg(value order by n), '["inputs"]')
  from unnest(step_ids, names, step_values) with ordinality s (id, name, value, n)
  where id = held[width_bucket(id, held)] group by id;
  return query select * from ticketq.lease_results(q, ids, held);
end $$;
