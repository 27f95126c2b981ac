-- Puts those of these tickets back whose reason for being cancelled is gone. Each comes after its dependencies, or one
-- with runIfFailed would take them for finished, and run too early.
create or replace function ticketq.revive_tickets(q ticketq.queues, ids bigint[]) returns void
language plpgsql as $$
declare
  ready bigint[] := array(
    select ticket_id from ticketq.outcomes o where ticket_id = any(ids) and case cancel_reason
      when 'DEPENDENCY' then ticketq.status_of_dependencies(ticket_id) <> 'BROKEN'
      when 'PARENT' then ticketq.awaits_revival(ticket_id)
        and not exists (select from ticketq.dependencies d where d.ticket_id = o.ticket_id and ticketq.awaits_revival(dependency_id) offset 0)
    end
    for update);
  staying bigint[];
begin
  if ready = '{}' then return; end if;
  perform ticketq.put_back(q, ready, keep_delays => true);

  -- A child that could not be put back is no longer cancelled for its parent's sake, and its dependents stop waiting for it.
  with relabelled as (
    update ticketq.outcomes
    set cancelled_by = null, cancel_reason = case when ticketq.status_of_dependencies(ticket_id) = 'BROKEN' then 'DEPENDENCY' else cancel_reason end
    where ticket_id = any(ready) and cancel_reason = 'PARENT' returning ticket_id
  )
  select array_agg(ticket_id) into staying from relabelled;
  perform ticketq.note_changes('DEPENDENCY', array(select ticket_id from ticketq.dependencies where dependency_id = any(staying)));
end $$;
