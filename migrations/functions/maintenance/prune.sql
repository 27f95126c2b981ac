-- Deletes a batch of what a queue has kept long enough: finished tickets in these states, events and history.
-- It passes over the tickets that a workflow still needs, and counts them in `kept`. If there may be more tickets,
-- `last` is where to go on from, as `after`.
create or replace function ticketq.prune(
  queue text, states ticketq.state[], event_retention_seconds integer, batch integer, after json default null,
  out more boolean, out last json, out kept integer
)
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := ticketq.try_lock_queue(queue);
  cutoff timestamptz := now() - q.retention_seconds * interval '1 second';
  old bigint[];
  expired bigint[];
  oldest record;
  last_old bigint;
  last_by_kind jsonb := '{}';
  old_events integer := 0;
begin
  select coalesce(array_agg(ticket_id), '{}'), (array_agg(json_build_array(finished_at, ticket_id)))[batch] into old, last
  from (
    select o.* from unnest(states) s, lateral (
      select finished_at, ticket_id from ticketq.outcomes
      where queue_id = q.id and state = s and finished_at > '-infinity' and finished_at < cutoff
        and (finished_at, ticket_id) > (coalesce(after ->> 0, '-infinity')::timestamptz, coalesce(after ->> 1, '0')::bigint)
      order by finished_at, ticket_id limit batch
    ) o
    order by finished_at, ticket_id limit batch
  ) first;

  -- This is asked before locking, which writes to each row, and again once no ticket can come to depend on them.
  expired := case when q.has_workflows then array(select unnest(old) except select unnest(ticketq.still_needed(old))) else old end;
  kept := cardinality(old) - cardinality(expired);
  expired := array(
    select ticket_id from ticketq.outcomes where ticket_id = any(expired) and state = any(states) and finished_at < cutoff
    for update skip locked);
  if q.has_workflows then expired := array(select unnest(expired) except select unnest(ticketq.still_needed(expired))); end if;
  perform ticketq.move_tickets(q, null, expired, null);

  perform from ticketq.logs where queue_id = q.id for update;
  for oldest in
    select position, at, kind from ticketq.events
    where queue_id = q.id and position > (select trimmed from ticketq.logs where queue_id = q.id) order by position limit batch
  loop
    exit when oldest.at >= now() - event_retention_seconds * interval '1 second';
    last_old := oldest.position;
    last_by_kind := last_by_kind || jsonb_build_object(oldest.kind, last_old);
    old_events := old_events + 1;
  end loop;
  if last_old is not null then
    delete from ticketq.events where queue_id = q.id and position <= last_old;
    update ticketq.logs set trimmed = last_old, trimmed_by_kind = trimmed_by_kind || last_by_kind where queue_id = q.id;
  end if;

  delete from ticketq.minutes where queue_id = q.id and at < now() - interval '25 hours';
  more := last is not null or old_events = batch;
end $$;
