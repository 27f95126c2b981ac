-- Release 0.1 kept a group limit by marking rows of `waiting`. While its functions are installed, the two that did so
-- call this release's instead, so that the limit holds while replicas of both run.
do $$
declare
  grantee text;
  limited ticketq.queues;
begin
  if to_regproc('ticketq.take_from_line') is null then return; end if;

  create or replace function ticketq.take_from_line(
    q ticketq.queues, wanted integer, max_bytes integer, claiming boolean, band_name text, inout credits integer[],
    out ids bigint[], out run_ats timestamptz[], out attempts integer[], out cut_short boolean, out retry_in_ms double precision
  )
  language plpgsql security definer set search_path = pg_catalog, pg_temp as $take$
  begin
    select d.credits, d.ids, d.run_ats, d.attempts, d.cut_short, d.retry_in_ms
    into credits, ids, run_ats, attempts, cut_short, retry_in_ms
    from ticketq.dequeue(q, wanted, max_bytes, claiming, band_name, credits) d;
    if ids is not null and q.rate_limit is not null then perform ticketq.spend_tokens(q, cardinality(ids)); end if;
  end $take$;

  create or replace function ticketq.log_move(
    q ticketq.queues, kind ticketq.event_kind, source ticketq.state, target ticketq.state,
    ids bigint[], secrets bigint[], bands smallint[], groups text[], waited_ms double precision default null,
    first_rank double precision default '-infinity', first_id bigint default 0
  ) returns void
  language plpgsql security definer set search_path = pg_catalog, pg_temp as $log$
  begin
    -- This is 0.1's own clock, which refuses a replica that has become too old.
    perform "ticketq".clock();
    if target = 'WAITING' and q.group_concurrency is not null then
      update ticketq.waiting set group_name = coalesce(group_name, ''), parked = null where queue_id = q.id and not parked;
    end if;
    if source is not null and target is null and not exists (select from ticketq.tickets where id = ids[1]) then
      delete from ticketq.log_lines where ticket_id = any(ids);
    end if;
    perform ticketq.record_move(q, kind, source, target, ids, secrets, bands, groups, waited_ms, first_rank, first_id);
  end $log$;

  -- 0.1's own version would take rows from `changes` without moving the scan starts of each priority back.
  create or replace function ticketq.position_changes(queue integer) returns void
  language plpgsql security definer set search_path = pg_catalog, pg_temp as $position$
  begin
    perform ticketq.sequence_events(queue);
  end $position$;

  -- These have their owner's rights, since a replica's role may have been granted only the tables of its day.
  -- So only roles that could already move tickets may call them.
  revoke execute on function ticketq.take_from_line, ticketq.log_move, ticketq.position_changes, ticketq.spend_tokens from public;
  for grantee in select oid::regrole from pg_roles where has_table_privilege(oid, 'ticketq.waiting', 'delete') and not rolsuper loop
    execute format('grant execute on function ticketq.take_from_line, ticketq.log_move, ticketq.position_changes, ticketq.spend_tokens to %s', grantee);
  end loop;

  lock ticketq.queues in share mode;
  for limited in select * from ticketq.queues where group_concurrency is not null order by name loop
    perform pg_advisory_xact_lock(hashtextextended(limited.name, 7101));
    perform ticketq.regroup(limited, limited, reordered => true);
  end loop;
end $$;
