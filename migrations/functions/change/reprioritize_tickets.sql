create or replace function ticketq.reprioritize_tickets(queue text, ids bigint[], states ticketq.state[], new_priority smallint)
returns json
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := ticketq.lock_queue(queue);
  held bigint[] := ticketq.hold_tickets(q, ids, states);
  changed record;
begin
  with updated as (
    update ticketq.tickets set priority = new_priority where id = any(held) and priority <> new_priority returning id, secret
  )
  select array_agg(id order by id) as ids, array_agg(secret order by id) as secrets into changed from updated;

  perform ticketq.rerank_tickets(q, changed.ids);
  perform ticketq.log_move(q, 'REPRIORITIZED', null, null, changed.ids, changed.secrets, null, null);
  return ticketq.bulk_result(ids, changed.ids);
end $$;
