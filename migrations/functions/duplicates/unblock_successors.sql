-- Lets the successors with these keys go on, unless an earlier ticket of the key is unfinished or may still be running.
-- They are locked before that is checked, so of two transactions that each end one obstacle, the later sees both.
create or replace function ticketq.unblock_successors(q ticketq.queues, wanted text[]) returns void
language plpgsql as $$
declare
  held bigint[] := ticketq.lock_successors(q, wanted);
  now timestamptz := ticketq.clock();
  next record;
begin
  if held = '{}' then return; end if;
  with unblocked as (
    update ticketq.blocked set run_at = greatest(run_at, now)
    where ticket_id = any(array(
      select ticket_id from ticketq.keys k
      where queue_id = q.id and key = any(wanted) and predecessor_id is null and ticket_id = held[width_bucket(ticket_id, held)]
        and not exists (select from ticketq.cancelled_leases c where (c.key, c.queue_id) = (k.key, q.id) offset 0)))
    returning ticket_id, run_at
  )
  select array_agg(ticket_id) filter (where run_at > now) as later, array_agg(ticket_id) filter (where run_at = now) as at_once
  into next from unblocked;

  perform ticketq.move_tickets(q, 'UNBLOCKED', next.later, 'SCHEDULED');
  perform ticketq.move_tickets(q, 'UNBLOCKED', next.at_once, 'WAITING');
end $$;
