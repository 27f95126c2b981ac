-- Moves tickets, whose state rows the caller has locked, to another state; a null target deletes them.
-- They keep their attempt, run_at, started_at and turn, so a caller that changes those updates the old row first.
-- A ticket that goes from CLAIMED to BLOCKED is suspended.
create or replace function ticketq.move_tickets(
  q ticketq.queues, kind ticketq.event_kind, ids bigint[], target ticketq.state, cancel_reason ticketq.cancel_reason default null
) returns void
language plpgsql as $$
declare
  part record;
begin
  if coalesce(cardinality(ids), 0) = 0 then return; end if;
  for part in
    with from_scheduled as (
      delete from ticketq.scheduled where ticket_id = any(ids) returning ticket_id, attempt, run_at, started_at, turn
    ), from_waiting as (
      delete from ticketq.waiting where ctid = any((select ticketq.waiting_ctids(ids))::tid[])
      returning ticket_id, attempt, run_at, started_at, turn
    ), from_leases as (
      delete from ticketq.leases where ticket_id = any(ids) returning ticket_id, attempt, run_at, started_at, turn, progress, worker
    ), from_outcomes as (
      delete from ticketq.outcomes where ticket_id = any(ids) returning ticket_id, attempt, run_at, started_at, state
    ), from_blocked as (
      delete from ticketq.blocked where ticket_id = any(ids) returning ticket_id, attempt, run_at, started_at, suspended
    ), lifted as materialized (
      select s.*, t.* from (
        select *, null::json as progress, null as worker, 'SCHEDULED'::ticketq.state as source, null::boolean as suspended from from_scheduled
        union all select *, null, null, 'WAITING', null from from_waiting
        union all select *, 'CLAIMED', nullif(target = 'BLOCKED', false) from from_leases
        union all select ticket_id, attempt, run_at, started_at, null, null, null, state, null from from_outcomes
        union all select ticket_id, attempt, run_at, started_at, null, null, null, 'BLOCKED', suspended from from_blocked
      ) s cross join lateral (
        select secret, band, rank, bytes, key, group_name, expires_at, tags, step_bytes from ticketq.tickets
        where id = s.ticket_id offset 0
      ) t
    ), to_scheduled as (
      insert into ticketq.scheduled (ticket_id, run_at, queue_id, attempt, turn, expires_at, started_at)
      select ticket_id, run_at, q.id, attempt, turn, expires_at, started_at from lifted where target = 'SCHEDULED'
    ), to_blocked as (
      insert into ticketq.blocked (ticket_id, run_at, queue_id, attempt, expires_at, started_at, suspended)
      select ticket_id, run_at, q.id, attempt, expires_at, started_at, suspended is true from lifted where target = 'BLOCKED'
    ), to_waiting as (
      insert into ticketq.waiting (ticket_id, rank, run_at, queue_id, attempt, bytes, band, turn, expires_at, started_at, group_name)
      select ticket_id, rank, run_at, q.id, attempt, bytes + coalesce(step_bytes, 0), band, turn, expires_at, started_at,
        coalesce(group_name, ticketq.name_for_no_group(q))
      from lifted where target = 'WAITING'
    )
    select source, suspended, array_agg(ticket_id) as ids, array_agg(secret) as secrets, array_agg(band) as bands,
      array_agg(group_name) as groups, array_agg(key) as keys, array_agg(run_at) as run_ats, array_agg(attempt) as attempts,
      array_agg(progress) as reports, array_agg(started_at) as started_ats, array_agg(worker) as workers,
      array_agg(ticket_id) filter (where tags is not null) as tagged, array_agg(ticket_id) filter (where step_bytes is not null) as with_steps,
      min(rank) as first_rank, min(ticket_id) as first_id
    from (select * from lifted order by source, suspended, ticket_id) sorted group by source, suspended
  loop
    if ticketq.is_finished(target) then
      perform ticketq.finish_tickets(q, kind, part.source, target, ticketq.clock(), part.ids, part.secrets, part.run_ats,
        part.attempts, part.keys, part.groups, bands => part.bands, reports => part.reports, cancel_reason => cancel_reason,
        started_ats => part.started_ats, workers => part.workers, suspended => part.suspended,
        failure_reasons => array(select ticketq.failure_reason(id) from unnest(part.ids) id where target = 'FAILED'));
      continue;
    end if;
    if target is null then
      if part.tagged is not null then perform ticketq.unindex_tags(part.tagged); end if;
      if part.with_steps is not null then delete from ticketq.steps where ticket_id = any(part.with_steps); end if;
      delete from ticketq.tickets where id = any(part.ids);
      delete from ticketq.failures where ticket_id = any(part.ids);
      delete from ticketq.log_lines where ticket_id = any(part.ids);
    end if;
    perform ticketq.record_move(q, kind, part.source, target, part.ids, part.secrets, part.bands, part.groups,
      first_rank => part.first_rank, first_id => part.first_id, started_ats => part.started_ats, suspended => part.suspended);
    if target is null and q.has_workflows then perform ticketq.unlink_tickets(part.ids); end if;
    if target is null and not ticketq.is_finished(part.source) then perform ticketq.release_keys(q, part.ids, part.keys); end if;
  end loop;
end $$;
