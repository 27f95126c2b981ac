-- What record_move does for a queue that has workflows. It keeps the counts of children and the statuses of
-- dependencies, and notes the tickets that the move may affect. It waits for none of their rows.
create or replace function ticketq.record_workflow_move(
  q ticketq.queues, kind ticketq.event_kind, source ticketq.state, target ticketq.state, ids bigint[]
) returns void
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  ended boolean := (ticketq.is_finished(target) or kind = 'PURGED') is true;
  parents bigint[];
  dependents bigint[];
  affected bigint[];
  held bigint[];
begin
  with moved as (
    select * from (
      select parent_id, step_place, count(*) as tickets from (select * from ticketq.children where ticket_id = any(ids) offset 0) c
      group by parent_id, step_place offset 0
    ) sums
    where exists (select from ticketq.tickets where id = parent_id offset 0)
  ), counted as (
    insert into ticketq.child_counts (parent_id, state, step_place, tickets)
    select parent_id, state, case when not ticketq.is_finished(state) then step_place end, sign * tickets
    from moved, (values (source, -1), (target, 1)) side (state, sign) where state is not null
  )
  select array_agg(parent_id) into parents from moved;
  if not ended and kind is distinct from 'REQUEUED' then return; end if;

  with changed as (
    update ticketq.dependencies d set status = ticketq.status_for(target, run_if_failed)
    where dependency_id = any(ids) and status <> ticketq.status_for(target, run_if_failed)
      -- Purging a completed ticket takes nothing from a dependent that has already started.
      and not (kind = 'PURGED' and status = 'MET'
        and exists (select from ticketq.ticket_rows where insertion_id = d.ticket_id and started_at is not null offset 0))
    returning ticket_id
  )
  select array_agg(distinct ticket_id) into dependents from changed;

  if target in ('COMPLETED', 'DRAINED') then
    affected := parents || dependents;
  else
    perform ticketq.note_changes('DEPENDENCY', dependents);
    if target = 'CANCELLED' or source = 'CANCELLED' or (kind = 'PURGED' and source not in ('COMPLETED', 'DRAINED')) then
      perform ticketq.tell_children(ids, ids);
    end if;
    if ended then affected := parents; end if;
  end if;
  if affected is null then return; end if;

  -- Those of this queue that nobody holds are dealt with in this commit, so a worker can claim them in it too.
  held := array(select ticket_id from ticketq.blocked where ticket_id = any(affected) and queue_id = q.id for update skip locked);
  if parents is not null then perform ticketq.add_up_child_counts(held); end if;
  perform ticketq.review_blocked(q, held);
  if cardinality(held) < cardinality(affected) then
    perform ticketq.note_changes('PROGRESS', array(select unnest(affected) except select unnest(held)));
  end if;
end $$;
