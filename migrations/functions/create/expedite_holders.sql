-- Gives the holders of keys the more urgent priority, and the earlier first due time, of the creates that they
-- stand in for. A holder that is backing off after an attempt keeps its time.
create or replace function ticketq.expedite_holders(
  q ticketq.queues, holder_ids bigint[], priorities smallint[], due_ats timestamptz[]
) returns void
language plpgsql as $$
declare
  asked record := ticketq.more_urgent(holder_ids, priorities, due_ats);
  held bigint[];
  earlier record;
begin
  if asked.ids is null then return; end if;
  held := ticketq.lock_tickets(q, asked.ids, ticketq.unfinished_states());

  perform ticketq.set_priorities(q, held, array(
    select least(priority, asked.priorities[width_bucket(id, asked.ids)]) from ticketq.tickets where id = any(held) order by id));

  with brought_forward as (
    update ticketq.scheduled s set run_at = asked.due_ats[width_bucket(ticket_id, asked.ids)]
    where ticket_id = any(held) and run_at > asked.due_ats[width_bucket(ticket_id, asked.ids)]
      and run_at = (select first_due_at from ticketq.tickets where id = s.ticket_id)
    returning ticket_id
  ), bodies as (
    update ticketq.tickets set first_due_at = asked.due_ats[width_bucket(id, asked.ids)]
    where id = any(array(select ticket_id from brought_forward)) returning id, first_due_at
  )
  select array_agg(id) as ids, array_agg(id) filter (where first_due_at <= ticketq.clock()) as due_now into earlier from bodies;

  -- Under AGING, a ticket's place depends on its first due time.
  perform ticketq.rerank_tickets(q, earlier.ids);
  perform ticketq.move_tickets(q, 'DUE', earlier.due_now, 'WAITING');
end $$;
