-- Locks the leases that are still current, and gives their ticket ids.
-- Here and in every function that takes leases, `ids` is sorted and has no repeats, so that
-- width_bucket finds an item by binary search and the planner has no join to get wrong.
create or replace function ticketq.lock_leases(q ticketq.queues, ids bigint[], nonces bigint[]) returns bigint[]
language plpgsql as $$
begin
  return array(
    select ticket_id from ticketq.leases
    where ticket_id = any(ids) and queue_id = q.id and nonce = nonces[width_bucket(ticket_id, ids)]
    order by ticket_id for update);
end $$;
