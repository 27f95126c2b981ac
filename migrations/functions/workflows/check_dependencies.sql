-- Refuses dependencies that do not exist, or that are outside the caller's queues or groups. A null list allows all.
create or replace function ticketq.check_dependencies(edges ticketq.edge[], allowed_queues text[], allowed_groups text[]) returns void
language plpgsql as $$
declare
  bad record;
begin
  select e as edge, t.queue, t.queue <> all(allowed_queues) as other_queue into bad
  from unnest(edges) e left join lateral (
    select (select name from ticketq.queues where id = queue_id) as queue, group_name from ticketq.tickets
    where id = e.dependency_id and ticketq.ticket_uuid(id, secret) = e.dependency_uuid offset 0
  ) t on true
  where e.dependency_id is not null and (t.queue is null or t.queue <> all(allowed_queues) or coalesce(t.group_name, '') <> all(allowed_groups))
  limit 1;
  if not found then return; end if;

  if bad.queue is null then
    perform ticketq.refuse_edge(bad.edge, 'NOT_FOUND', 'TICKET_NOT_FOUND', 'is not the id of any ticket');
  elsif bad.other_queue then
    perform ticketq.refuse_edge(bad.edge, 'FORBIDDEN', 'QUEUE_NOT_ALLOWED', 'is in a queue that this key may not use');
  else
    perform ticketq.refuse_edge(bad.edge, 'FORBIDDEN', 'GROUP_NOT_ALLOWED', 'is not in one of this key''s groups');
  end if;
end $$;
