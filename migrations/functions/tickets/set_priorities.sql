-- Gives locked tickets new priorities, and moves them in line. `ids` is sorted, and `priorities` has one for each.
-- It gives the ids of those whose priority changed.
create or replace function ticketq.set_priorities(q ticketq.queues, ids bigint[], priorities smallint[], keep_front boolean default true)
returns bigint[]
language plpgsql as $$
declare
  changed record;
begin
  with updated as (
    update ticketq.tickets set priority = priorities[width_bucket(id, ids)]
    where id = any(ids) and priority <> priorities[width_bucket(id, ids)] returning id, secret
  )
  select array_agg(id order by id) as ids, array_agg(secret order by id) as secrets into changed from updated;

  perform ticketq.rerank_tickets(q, changed.ids, keep_front);
  perform ticketq.record_move(q, 'REPRIORITIZED', null, null, changed.ids, changed.secrets, null, null);
  if q.has_workflows then perform ticketq.pass_on_priorities(changed.ids, to_children => true); end if;
  return changed.ids;
end $$;
