-- Gives the holders of keys the more urgent priority, and the earlier first due time, of the creates that they
-- stand in for. A holder that is backing off after an attempt keeps its time.
create or replace function ticketq.expedite_holders(
  q ticketq.queues, holder_ids bigint[], priorities smallint[], due_ats timestamptz[]
) returns void
language plpgsql as $$
declare
  asked record := ticketq.more_urgent(holder_ids, priorities, due_ats);
  held bigint[];
  raised record;
  due bigint[];
begin
  if asked.ids is null then return; end if;
  held := ticketq.hold_tickets(q, asked.ids, '{SCHEDULED,WAITING,CLAIMED}');
  holder_ids := asked.ids;
  priorities := asked.priorities;
  due_ats := asked.due_ats;

  with updated as (
    update ticketq.tickets set priority = priorities[width_bucket(id, holder_ids)]
    where id = any(held) and priority > priorities[width_bucket(id, holder_ids)] returning id, secret
  )
  select array_agg(id order by id) as ids, array_agg(secret order by id) as secrets into raised from updated;

  with brought_forward as (
    update ticketq.scheduled s set run_at = due_ats[width_bucket(ticket_id, holder_ids)]
    where ticket_id = any(held) and run_at > due_ats[width_bucket(ticket_id, holder_ids)]
      and run_at = (select first_due_at from ticketq.tickets where id = s.ticket_id)
    returning ticket_id
  ), bodies as (
    update ticketq.tickets set first_due_at = due_ats[width_bucket(id, holder_ids)]
    where id = any(array(select ticket_id from brought_forward)) returning id, first_due_at
  )
  select array_agg(id) into due from bodies where first_due_at <= ticketq.clock();

  perform ticketq.rerank_tickets(q, held);
  perform ticketq.log_move(q, 'REPRIORITIZED', null, null, raised.ids, raised.secrets, null, null);
  perform ticketq.move_tickets(q, 'DUE', due, 'WAITING');
end $$;
