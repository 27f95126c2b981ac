-- How many tickets of a queue are in these states, without counting rows.
create or replace function ticketq.count_tickets(q ticketq.queues, variadic states ticketq.state[]) returns bigint
language plpgsql as $$
begin
  return coalesce((select sum(tickets) from ticketq.totals where queue_id = q.id and state = any(states)), 0)
    + coalesce((
      select sum(size * (((target = any(states)) is true)::integer - ((source = any(states)) is true)::integer))
      from ticketq.pending_changes(q.id)), 0);
end $$;
