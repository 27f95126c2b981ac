-- Locks the state rows of those tickets that are in one of these states, and gives their ids in order.
-- A ticket that moves while its row is awaited is in no table of that snapshot, so it is looked for again.
create or replace function ticketq.lock_tickets(q ticketq.queues, ids bigint[], states ticketq.state[]) returns bigint[]
language plpgsql as $$
declare
  held bigint[] := '{}';
  locked bigint[];
begin
  loop
    ids := array(
      select insertion_id from ticketq.ticket_rows where insertion_id = any(ids) and queue_id = q.id and state = any(states));
    exit when ids = '{}';
    -- Claims that choose by group do not pass over locked rows, so they must not meet any.
    if 'WAITING' = any(states) and ticketq.serves_by_group(q) then perform ticketq.lock_limits(q); end if;

    locked := array(select ticket_id from ticketq.scheduled where 'SCHEDULED' = any(states) and ticket_id = any(ids) for update)
      || array(select ticket_id from ticketq.waiting
        where 'WAITING' = any(states) and ctid = any((select ticketq.waiting_ctids(ids))::tid[]) for update)
      || array(select ticket_id from ticketq.leases where 'CLAIMED' = any(states) and ticket_id = any(ids) for update)
      || array(select ticket_id from ticketq.blocked where 'BLOCKED' = any(states) and ticket_id = any(ids) for update)
      || array(select ticket_id from ticketq.outcomes where state = any(states) and ticket_id = any(ids) for update);
    held := held || locked;
    ids := array(select unnest(ids) except select unnest(locked));
  end loop;
  return array(select unnest(held) order by 1);
end $$;
