-- What to tell the holders of these leases, of which those in `applied` (sorted) took effect.
create or replace function ticketq.lease_results(q ticketq.queues, ids bigint[], applied bigint[])
returns setof ticketq.lease_result
language plpgsql as $$
begin
  return query
  select i.id, (applied[width_bucket(i.id, applied)] = i.id) is true, d.state, d.lease_expires_at
  from unnest(ids) i (id) left join lateral (
    select state, lease_expires_at from ticketq.ticket_rows where insertion_id = i.id and queue_id = q.id offset 0
  ) d on true;
end $$;
