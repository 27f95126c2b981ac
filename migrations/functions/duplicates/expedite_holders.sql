-- Gives the holders of keys the more urgent priority, and the earlier first due time, of the creates that they
-- stand in for. A holder that is backing off after an attempt keeps its time.
create or replace function ticketq.expedite_holders(
  q ticketq.queues, holder_ids bigint[], priorities smallint[], due_ats timestamptz[]
) returns void
language plpgsql as $$
declare
  asked record := ticketq.more_urgent(holder_ids, priorities, due_ats);
  held bigint[];
begin
  if asked.ids is null then return; end if;
  held := ticketq.lock_tickets(q, asked.ids, ticketq.unfinished_states());

  perform ticketq.set_priorities(q, held, array(
    select least(priority, asked.priorities[width_bucket(id, asked.ids)]) from ticketq.tickets where id = any(held) order by id));

  held := array(
    select ticket_id from (select ticket_id, run_at from ticketq.scheduled union all select ticket_id, run_at from ticketq.blocked) s
    where ticket_id = any(held) and run_at > asked.due_ats[width_bucket(ticket_id, asked.ids)]
      and run_at = (select first_due_at from ticketq.tickets where id = s.ticket_id)
    order by ticket_id);
  perform ticketq.set_due_times(q, held, array(select asked.due_ats[width_bucket(id, asked.ids)] from unnest(held) id), null);
end $$;
