-- Creates the ticket of one tick and moves the schedule on, together. Of the replicas that try the same
-- tick, one finds the row as it saw it. A full or held queue undoes both, so the tick stays due.
create or replace function ticketq.tick_schedule(
  schedule text, seen_cron text, seen_timezone text, tick timestamptz, next_tick timestamptz, secret bigint
) returns void
language plpgsql set lock_timeout = '500ms' as $$
declare
  s ticketq.schedules;
  code text;
begin
  update ticketq.schedules set next_run_at = next_tick, last_run_at = tick
  where name = schedule and (cron, timezone, next_run_at) = (seen_cron, seen_timezone, tick)
  returning * into s;
  if not found then return; end if;

  begin
    perform ticketq.create_tickets(s.queue, array[secret], array[s.ticket_name], array[s.priority], array[s.payload],
      array[s.key], array[s.group_name], null, null, null, null);
  exception when sqlstate 'TQ000' then
    -- A CONFLICT means that an unfinished ticket has the key, and then a tick adds nothing.
    get stacked diagnostics code = pg_exception_hint;
    if code <> 'CONFLICT' then raise; end if;
  end;
end $$;
