-- Lets the groups and successors of cancelled tickets go on, now that these leases have been given up or have run out.
-- With null `nonces` it ends the tickets' leases whoever holds them.
create or replace function ticketq.end_cancelled_leases(q ticketq.queues, ids bigint[], nonces bigint[]) returns void
language plpgsql as $$
declare
  freed record;
begin
  with ended as (
    delete from ticketq.cancelled_leases
    where ticket_id = any(ids) and queue_id = q.id and (nonces is null or nonce = nonces[width_bucket(ticket_id, ids)])
    returning group_name, key
  )
  select array_agg(group_name) filter (where group_name is not null) as groups, array_agg(key) filter (where key is not null) as keys
  into freed from ended;

  if freed.groups is not null then insert into ticketq.group_changes (queue_id, groups) values (q.id, freed.groups); end if;
  if freed.keys is not null then perform ticketq.review_blocked(q, ticketq.lock_successors(q, freed.keys)); end if;
end $$;
