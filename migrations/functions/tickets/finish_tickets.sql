-- The one place where tickets finish, however they do. The caller has removed their rows from the table of `source`.
-- Each array has an item for each ticket, and may be null if no ticket has a value for it.
create or replace function ticketq.finish_tickets(
  q ticketq.queues, kind ticketq.event_kind, source ticketq.state, target ticketq.state, at timestamptz,
  ids bigint[], secrets bigint[], run_ats timestamptz[], attempts integer[], keys text[], groups text[],
  bands smallint[] default null, reports json[] default null, waited_ms double precision default null,
  nonces bigint[] default null, results json[] default null, result_errors text[] default null,
  cancel_reason ticketq.cancel_reason default null, started_ats timestamptz[] default null, workers text[] default null,
  failure_reasons text[] default null, suspended boolean default null
) returns void
language plpgsql as $$
begin
  insert into ticketq.outcomes (ticket_id, run_at, finished_at, nonce, queue_id, attempt, state, result, result_error, progress,
    cancel_reason, started_at, worker, failure_reason)
  select unnest(ids), unnest(run_ats), at, unnest(nonces), q.id, unnest(attempts), target,
    unnest(results), unnest(result_errors), unnest(reports), cancel_reason, unnest(started_ats), unnest(workers),
    unnest(failure_reasons);

  perform ticketq.record_move(q, kind, source, target, ids, secrets, bands, groups, waited_ms,
    started_ats => started_ats, counter => case when cancel_reason = 'EXPIRED' then 'expiries' end, suspended => suspended);
  if keys is not null then perform ticketq.release_keys(q, ids, keys); end if;
end $$;
