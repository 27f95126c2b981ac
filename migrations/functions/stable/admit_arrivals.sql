-- Runs as a transaction that called create_ticket or complete_ticket commits. The run for its first row applies all
-- its calls as the API would, and the later runs find their rows gone.
create or replace function ticketq.admit_arrivals() returns trigger
language plpgsql security definer set search_path = pg_catalog, pg_temp
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
begin
  if not exists (select from ticketq.arrivals where id = new.id) and not exists (select from ticketq.pending_completions where id = new.id) then
    return null;
  end if;

  -- A successor must be newer than the ticket that it waits for. Nobody was told these ids, so they can be drawn again.
  update ticketq.arrivals set id = redrawn.new_id
  from (
    select id as old_id, nextval('ticketq.ticket_ids') as new_id from (
      select id from ticketq.arrivals a
      where id >= new.id and on_duplicate is not null and new.id < (
        select ticket_id from ticketq.keys
        where (queue_id, key) = ((select id from ticketq.queues where name = a.queue), a.key collate "C"))
      order by id
    ) overtaken
  ) redrawn
  where id = redrawn.old_id;

  if exists (select from ticketq.pending_completions where id >= new.id)
    or exists (select from ticketq.arrivals where id >= new.id and (depends_on is not null or parent_lease is not null))
  then
    perform ticketq.admit_giving_way(new.id);
  else
    perform ticketq.admit_in_order(new.id);
  end if;
  return null;
end $$;

-- A trigger is created only if it is missing, since creating it would wait for users' open transactions.
do $$ begin
  if not exists (select from pg_trigger where tgrelid = 'ticketq.arrivals'::regclass and tgname = 'admit') then
    create constraint trigger admit after insert on ticketq.arrivals
    deferrable initially deferred for each row execute function ticketq.admit_arrivals();
  end if;
  if not exists (select from pg_trigger where tgrelid = 'ticketq.pending_completions'::regclass and tgname = 'admit') then
    create constraint trigger admit after insert on ticketq.pending_completions
    deferrable initially deferred for each row execute function ticketq.admit_arrivals();
  end if;
end $$;
