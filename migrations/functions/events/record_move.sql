-- Records that tickets moved from one state to another. Every move ends here, which keeps events,
-- counts, groups and workflows right by construction. Of the tickets that join the line, none may have a rank below
-- `first_rank`, or an id below `first_id`.
create or replace function ticketq.record_move(
  q ticketq.queues, kind ticketq.event_kind, source ticketq.state, target ticketq.state,
  ids bigint[], secrets bigint[], bands smallint[], groups text[], waited_ms double precision default null,
  first_rank double precision default '-infinity', first_id bigint default 0,
  started_ats timestamptz[] default null, counter text default null, suspended boolean default null
) returns void
language plpgsql as $$
declare
  now timestamptz := ticketq.clock();
begin
  if coalesce(cardinality(ids), 0) = 0 then return; end if;
  -- A subscriber reads whole rows, and one SQL transaction may create any number of tickets.
  if kind = 'CREATED' and cardinality(ids) > 10000 then
    for n in 1 .. cardinality(ids) by 10000 loop
      perform ticketq.record_move(q, kind, source, target, ids[n : n + 9999], secrets[n : n + 9999], bands[n : n + 9999],
        groups[n : n + 9999], null, first_rank, first_id);
    end loop;
    return;
  end if;
  if array_remove(groups, null) = '{}' then groups := null; end if;

  insert into ticketq.changes (at, waited_ms, first_rank, first_id, queue_id, size, kind, source, target, ticket_ids, secrets, bands, groups,
    counter, suspended, run_times)
  values (now, waited_ms, first_rank, first_id, q.id, cardinality(ids), kind, source, target,
    case when kind is not null then ids end, case when kind is not null then secrets end,
    case when 0 <> any(bands) then bands end, groups, counter, suspended,
    case when kind in ('COMPLETED', 'RETRIED', 'FAILED') then array(
      select (date_part('epoch', now - started_at) * 1000)::real
      from unnest(case when started_ats[1] = all(started_ats) then started_ats[1:1] else started_ats end) started_at)
    end);

  if ticketq.serves_by_group(q) then
    perform ticketq.record_group_move(q, kind, source, target, ids, groups, first_rank, first_id);
  end if;
  if q.has_workflows and source is distinct from target then perform ticketq.record_workflow_move(q, kind, source, target, ids); end if;
end $$;
