-- Notes the leases of locked tickets that are about to be cancelled or purged, if the next ticket of their key, or
-- with `hold_groups` of their group, must wait for their workers to let go.
create or replace function ticketq.keep_cancelled_leases(ids bigint[], hold_groups boolean) returns void
language plpgsql as $$
begin
  insert into ticketq.cancelled_leases (ticket_id, nonce, expires_at, queue_id, group_name, key)
  select ticket_id, nonce, expires_at, queue_id, case when hold_groups then group_name end, key from ticketq.leases
  where ticket_id = any(ids) and (key is not null or (hold_groups and group_name is not null));
end $$;
