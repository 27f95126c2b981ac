-- Applies what workflow_changes holds for the tickets of one queue, and gives how many rows it took. That may add more,
-- for this queue or others. It judges by how things are now, so the order of the rows does not matter.
create or replace function ticketq.propagate_changes(of_queue integer, batch integer) returns integer
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '200ms'  -- It locks rows in several steps, so it gives way long before a deadlock would be detected.
as $$
declare
  -- The rows of a queue that has been deleted are taken all the same.
  q ticketq.queues := ticketq.lock_queue(coalesce((select name from ticketq.queues where id = of_queue), ''));
  stop_at timestamptz := clock_timestamp() + interval '50 milliseconds';
  total integer := 0;
  taken record;
begin
  perform pg_advisory_xact_lock(7106, of_queue);
  loop
    with changes as (
      delete from ticketq.workflow_changes
      where ctid = any(array(select ctid from ticketq.workflow_changes where queue_id = of_queue limit batch))
      returning *
    )
    select count(*) as size, array_agg(distinct ticket_id) as ids,
      array_agg(distinct ticket_id) filter (where kind in ('DEPENDENCY', 'ANCESTOR')) as may_revive,
      array_agg(ticket_id) filter (where kind = 'ANCESTOR') as descendants, array_agg(ancestor_id) filter (where kind = 'ANCESTOR') as ancestors,
      array_agg(ticket_id) filter (where kind = 'PRIORITY') as awaited, array_agg(priority) filter (where kind = 'PRIORITY') as priorities
    into taken from changes;
    exit when taken.size = 0;
    total := total + taken.size;

    -- Locking a claimed or finished ticket waits for a call that is suspending or requeueing it, and so cannot miss that.
    perform ticketq.lock_tickets(q, taken.descendants || taken.awaited, enum_range(null::ticketq.state));
    perform ticketq.lock_tickets(q, taken.ids, '{BLOCKED, CLAIMED, COMPLETED, DRAINED, FAILED, CANCELLED}');

    if taken.descendants is not null then perform ticketq.follow_ancestors(q, taken.descendants, taken.ancestors); end if;
    if taken.awaited is not null then perform ticketq.raise_priorities(q, taken.awaited, taken.priorities); end if;
    if taken.may_revive is not null then
      perform ticketq.revive_tickets(q, taken.may_revive);
      -- Their parents may have been waiting for this: see unsettled_parents.
      perform ticketq.note_changes('PROGRESS', array(
        select distinct parent_id from (select parent_id from ticketq.children where ticket_id = any(taken.may_revive) offset 0) c));
    end if;
    perform ticketq.add_up_child_counts(taken.ids);
    perform ticketq.review_blocked(q, array(select ticket_id from ticketq.blocked where ticket_id = any(taken.ids) for update));
    exit when clock_timestamp() > stop_at;
  end loop;
  return total;
end $$;
