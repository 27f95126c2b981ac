-- The functions and views that each release has installed. An upgrade adds its own beside those of the
-- release before, whose replicas go on calling theirs.
create table ticketq.function_sets (
  checksum  text primary key,
  release   text not null,
  names     text[] not null
);

-- The oldest release whose replicas may register, and why. It has exactly one row.
create table ticketq.compatibility (
  only_row        boolean primary key default true check (only_row),
  oldest_release  text not null,
  because         text not null
);
insert into ticketq.compatibility (oldest_release, because) values ('0.1.0', 'that is the first release');

-- Release 0.1 installed its functions under their plain names, and kept no record of them.
do $$ begin
  if to_regproc('ticketq.lock_queue') is null then return; end if;
  insert into ticketq.function_sets values ('', '0.1.0', '{
      allowance, band_of, band_weights, cancel_tickets, check_payload, check_room, check_same_ticket, claim_tickets,
      clock, complete_tickets, count_tickets, counts, create_tickets, delete_queue, deltas, drain_tickets,
      end_attempts, extend_leases, fail_tickets, free_keys, group_deltas, group_room, hold_leases, hold_tickets,
      lease_results, line_start, lock_limits, lock_queue, log_move, move_tickets, open_line, parked_at_first,
      payload_number, places_in_line, position_changes, purge_tickets, rank_of, read_events, read_places,
      read_tickets, refuse, release_tickets, remember_requests, reprioritize_tickets, requeue_tickets,
      rerank_tickets, serve, spend_tokens, sweep_due, sweep_old, take_from_line, take_keys, tick_schedule,
      ticket_uuid, tokens_at, try_lock_queue, unpark_groups, write_cache_entry
    }');

  -- A 0.1 replica goes on serving when its registration is refused, as one that was frozen meanwhile would.
  -- Every move of a ticket asks for the time, so this stops it. 0.1 answers this SQLSTATE with UNAVAILABLE.
  -- It has its owner's rights, since the replica's role may have been granted only the tables of its day.
  create or replace function ticketq.clock() returns timestamptz
  language plpgsql volatile security definer set search_path = pg_catalog, pg_temp as $clock$
  begin
    if (select oldest_release from ticketq.compatibility) <> '0.1.0' then
      raise cannot_connect_now using message = 'Release 0.1 of ticketq is too old for this database.';
    end if;
    return date_bin('1 millisecond', clock_timestamp(), 'epoch');
  end $clock$;

  -- To change a queue's settings, 0.1 selects from this function. If a migration adds a column to `queues` after that
  -- transaction has begun, the function's row no longer fits the query. So the call is refused while a migration holds
  -- the table, and for a second after one, and 0.1 tries again.
  execute replace(pg_get_functiondef('ticketq.lock_queue'::regproc), E'\nbegin', $guard$
begin
  if alone then
    lock ticketq.queues in access share mode nowait;
    if exists (
      select from ticketq.migrations
      where "timestamp"::timestamptz between now() - interval '1 second' and clock_timestamp() + interval '1 second'
    ) then
      raise lock_not_available using message = 'The schema is being migrated.';
    end if;
  end if;$guard$);
end $$;
