-- Locks the BLOCKED tickets that have these keys, and gives their ids. As everywhere, state rows are locked before keys.
create or replace function ticketq.lock_successors(q ticketq.queues, wanted text[]) returns bigint[]
language plpgsql as $$
begin
  return array(
    select ticket_id from ticketq.blocked
    where ticket_id = any(array(select unnest(array[ticket_id, predecessor_id]) from ticketq.keys where queue_id = q.id and key = any(wanted)))
    order by ticket_id for update);
end $$;
