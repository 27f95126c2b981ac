create or replace function ticketq.cancel_tickets(queue text, ids bigint[], states ticketq.state[]) returns json
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := ticketq.lock_queue(queue);
  held bigint[] := ticketq.lock_tickets(q, ids, states);
begin
  if q.strict_groups then
    insert into ticketq.cancelled_leases (ticket_id, nonce, expires_at, queue_id, group_name)
    select ticket_id, nonce, expires_at, queue_id, group_name from ticketq.leases where ticket_id = any(held) and group_name is not null;
  end if;
  perform ticketq.move_tickets(q, 'CANCELLED', held, 'CANCELLED');
  return ticketq.bulk_result(ids, held);
end $$;
