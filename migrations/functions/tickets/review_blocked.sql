-- The one place where the wait of BLOCKED tickets ends. It cancels those with a broken dependency, and lets those go on
-- that have nothing left to wait for. The caller has locked them, so of two transactions that each end one obstacle,
-- the later sees both.
create or replace function ticketq.review_blocked(q ticketq.queues, held bigint[]) returns void
language plpgsql as $$
declare
  now timestamptz := ticketq.clock();
  next record;
begin
  if coalesce(held, '{}') = '{}' then return; end if;
  with reviewed as (
    select ticket_id, run_at, case
      when suspended then case when wake_at <= now
        or exists (select from ticketq.steps s where s.ticket_id = b.ticket_id and is_signal and name = any(for_signals) offset 0)
        or ((for_children or for_steps is not null) and ticketq.children_have_finished(ticket_id, for_steps)
          and ticket_id <> all((select ticketq.unsettled_parents())::bigint[]))
        then 'MET' else 'PENDING' end::ticketq.dependency_status
      else greatest(ticketq.status_of_dependencies(ticket_id),
        case when ticketq.waiting_for_key(ticket_id) or (exists (select from ticketq.children where parent_id = b.ticket_id offset 0)
          and ticket_id = any((select ticketq.unsettled_parents())::bigint[]))
        then 'PENDING' end::ticketq.dependency_status)
    end as status
    from ticketq.blocked b where ticket_id = any(held) offset 0
  )
  select array_agg(ticket_id) filter (where status = 'BROKEN') as broken,
    array_agg(ticket_id) filter (where status = 'MET' and run_at > now) as later,
    array_agg(ticket_id) filter (where status = 'MET' and run_at <= now) as at_once
  into next from reviewed;

  if next.at_once is not null then update ticketq.blocked set run_at = now where ticket_id = any(next.at_once); end if;
  perform ticketq.move_tickets(q, 'UNBLOCKED', next.later, 'SCHEDULED');
  perform ticketq.move_tickets(q, 'UNBLOCKED', next.at_once, 'WAITING');
  perform ticketq.move_tickets(q, 'CANCELLED', next.broken, 'CANCELLED', cancel_reason => 'DEPENDENCY');
end $$;
