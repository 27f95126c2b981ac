-- Creates the ticket of one tick and moves the schedule on, together. Of the replicas that try the same tick, one
-- finds the row as it saw it. If the queue is full or held, the tick stays due and the function gives the reason.
-- It does not raise that, since Postgres would log every try.
create or replace function ticketq.tick_schedule(
  schedule text, seen_cron text, seen_timezone text, tick timestamptz, next_tick timestamptz, secret bigint,
  out refusal text
)
language plpgsql set lock_timeout = '500ms' as $$
declare
  s ticketq.schedules;
  code text;
begin
  select * into s from ticketq.schedules
  where name = schedule and (cron, timezone, next_run_at) = (seen_cron, seen_timezone, tick) for update;
  if not found then return; end if;

  begin
    perform ticketq.create_tickets(s.queue, array[secret], array[s.ticket_name], array[s.priority], array[s.payload],
      array[json_build_object('key', s.key, 'group_name', s.group_name, 'timeout_ms', s.timeout_ms, 'ttl_ms', s.ttl_ms,
        'tags', s.tags, 'metadata', s.metadata::text)],
      expedite => false);
  exception when sqlstate 'TQ000' or lock_not_available then
    -- A CONFLICT means that an unfinished ticket has the key, and then a tick adds nothing.
    get stacked diagnostics code = pg_exception_hint;
    if code <> 'CONFLICT' then
      refusal := sqlerrm;
      return;
    end if;
  end;

  update ticketq.schedules set next_run_at = next_tick, last_run_at = tick where name = schedule;
end $$;
