-- A ticket, and all that wait for it at any depth, in order.
create or replace function ticketq.waiting_for(ticket bigint) returns bigint[]
language plpgsql stable as $$
begin
  return array(
    with recursive found (id) as (
      select ticket
      union
      select next.id from found f
      cross join lateral (select id, queue_id, key, group_name from ticketq.tickets where id = f.id offset 0) t
      cross join lateral (
        select parent_id from ticketq.children where ticket_id = t.id
        union all
        select ticket_id from ticketq.dependencies where dependency_id = t.id
        union all
        select ticket_id from ticketq.keys where (queue_id, key) = (t.queue_id, t.key) and predecessor_id = t.id
        union all
        -- This is the ticket after it in a strict group, if it holds that group up.
        select max(ticket_id) from (
          select ticket_id from ticketq.group_order
          where (group_name, queue_id) = (t.group_name, t.queue_id) and ticket_id >= t.id order by ticket_id limit 2
        ) pair having min(ticket_id) = t.id
      ) next (id)
    )
    select id from found order by id);
end $$;
