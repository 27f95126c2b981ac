-- Lets the groups of cancelled tickets go on, now that their workers have let go of these leases.
-- With null `nonces` it ends the tickets' leases whoever holds them.
create or replace function ticketq.end_cancelled_leases(q ticketq.queues, ids bigint[], nonces bigint[]) returns void
language plpgsql as $$
begin
  with ended as (
    delete from ticketq.cancelled_leases
    where ticket_id = any(ids) and queue_id = q.id and (nonces is null or nonce = nonces[width_bucket(ticket_id, ids)])
    returning group_name
  )
  insert into ticketq.group_changes (queue_id, groups) select q.id, array_agg(group_name) from ended having count(*) > 0;
end $$;
