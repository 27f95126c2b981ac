-- Creates a ticket inside the caller's own transaction, and gives its id. Until commit it only notes the
-- ticket in `arrivals` and so holds no lock that anyone else wants; admit_arrivals does the rest.
-- With REPLACE or DEBOUNCE it gives null, since only the commit can tell which ticket takes the payload.
-- It runs with its owner's rights: a role needs no grant on any table. See restrict_callers.sql.
create or replace function ticketq.create_ticket(
  name text, priority integer default null, payload json default null, queue text default 'default',
  key text default null, group_name text default null, delay_ms integer default null,
  run_at timestamptz default null, deadline timestamptz default null, max_attempts integer default null,
  timeout_ms integer default null, expires_at timestamptz default null, ttl_ms integer default null,
  on_duplicate text default null, max_delay_ms integer default null, tags text[] default null, metadata json default null,
  depends_on uuid[] default null, run_if_failed boolean default null
) returns uuid
language plpgsql security definer set search_path = pg_catalog, pg_temp
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
#variable_conflict use_variable
declare
  problem text := case
    when (length(name) between 1 and 1024) is not true then 'name must have 1 to 1024 characters'
    when priority not between -32768 and 32767 then 'priority must be from -32768 to 32767'
    when (queue ~ '^[A-Za-z0-9_.:-]+$' and length(queue) <= 128) is not true then 'queue must be 1 to 128 of A-Z a-z 0-9 _ . : -'
    when length(key) not between 1 and 255 then 'key must have 1 to 255 characters'
    when length(group_name) not between 1 and 255 then 'group_name must have 1 to 255 characters'
    when delay_ms < 0 then 'delay_ms must be from 0 to 2147483647'
    when delay_ms is not null and run_at is not null then 'delay_ms and run_at cannot both be given'
    when run_at not between '0001-01-01Z' and '9999-12-31 23:59:59.999Z' then 'run_at must be in the years 1 to 9999'
    when deadline not between '0001-01-01Z' and '9999-12-31 23:59:59.999Z' then 'deadline must be in the years 1 to 9999'
    when max_attempts < 1 then 'max_attempts must be from 1 to 2147483647'
    when timeout_ms < 1 then 'timeout_ms must be from 1 to 2147483647'
    when expires_at not between '0001-01-01Z' and '9999-12-31 23:59:59.999Z' then 'expires_at must be in the years 1 to 9999'
    when ttl_ms < 1 then 'ttl_ms must be from 1 to 2147483647'
    when ttl_ms is not null and expires_at is not null then 'ttl_ms and expires_at cannot both be given'
    when ttl_ms <= delay_ms then 'ttl_ms must be above delay_ms, or the ticket could never run'
    when expires_at <= run_at then 'expires_at must be after run_at, or the ticket could never run'
    when on_duplicate not in ('KEEP', 'REPLACE', 'DEBOUNCE') then 'on_duplicate must be KEEP, REPLACE or DEBOUNCE'
    when on_duplicate <> 'KEEP' and key is null then 'on_duplicate needs a key'
    when max_delay_ms < 0 then 'max_delay_ms must be from 0 to 2147483647'
    when max_delay_ms is not null and on_duplicate is distinct from 'DEBOUNCE' then 'max_delay_ms needs on_duplicate DEBOUNCE'
    when max_delay_ms < delay_ms then 'max_delay_ms may not be below delay_ms'
    when cardinality(tags) > 16 or array_ndims(tags) > 1 then 'tags must be a list of at most 16 items'
  end;
  ticket record;
  holder_id bigint;
  holder_uuid uuid;
begin
  if problem is null and tags is not null and exists (select from unnest(tags) tag where (length(tag) between 1 and 255) is not true) then
    problem := 'tags must each have 1 to 255 characters';
  end if;
  if problem is not null then
    perform ticketq.raise_error('BAD_USER_INPUT', 'INVALID_VALUE', problem || '.', json_build_array(split_part(problem, ' ', 1)));
  end if;
  if json_typeof(payload) = 'null' then payload := null; end if;
  perform ticketq.check_json('payload', payload, 1048576);
  if metadata is not null then
    if json_typeof(metadata) = 'null' then metadata := null; end if;
    perform ticketq.check_json('metadata', metadata, 8192);
  end if;

  depends_on := nullif(depends_on, '{}');
  if depends_on is not null then perform ticketq.check_depends_on(depends_on); end if;

  -- Once this transaction has replaced a key's holder, its later creates with that key must also wait for the commit.
  on_duplicate := nullif(on_duplicate, 'KEEP');
  if key is not null and on_duplicate is null then
    select 'KEEP' into on_duplicate from ticketq.arrivals a where a.queue = queue and a.key = key and a.on_duplicate is not null;
  end if;

  -- A ticket with dependencies needs a free key, and the commit refuses it otherwise.
  if depends_on is not null then
    on_duplicate := null;
  elsif key is not null and on_duplicate is null then
    select t.id, t.secret, t.name, t.key, t.group_name, t.payload,
      t.priority > priority or t.first_due_at > ticketq.due_at(ticketq.clock(), run_at, delay_ms) as may_change
    into ticket from ticketq.tickets t
    where t.id = (
      select k.ticket_id from ticketq.keys k
      where k.queue_id = (select q.id from ticketq.queues q where q.name = queue collate "C") and k.key = key collate "C")
      -- A holder that has expired gives its key up at the commit, unless it is running.
      and (t.expires_at > ticketq.clock() is not false or exists (select from ticketq.leases l where l.ticket_id = t.id))
      -- So does one that this transaction has completed.
      and not exists (select from ticketq.pending_completions c where c.ticket_id = t.id);
    if not found then
      select a.id, a.secret, a.name, a.key, a.group_name, a.payload, true as may_change into ticket from ticketq.arrivals a
      where a.queue = queue and a.key = key;
    end if;
    if found then
      perform ticketq.check_same_ticket(ticket, name, group_name, payload, '["key"]');
      holder_id := ticket.id;
      holder_uuid := ticketq.ticket_uuid(ticket.id, ticket.secret);
      if ticket.may_change is not true then return holder_uuid; end if;
      -- The row below then only carries the priority and the due time to the holder.
      key := null;
      payload := null;
    end if;
  end if;

  insert into ticketq.arrivals as a (
    id, secret, queue, name, priority, payload, key, group_name, delay_ms, run_at, deadline, max_attempts, holder_id,
    timeout_ms, expires_at, ttl_ms, on_duplicate, max_delay_ms, tags, metadata, depends_on, run_if_failed
  ) values (
    nextval('ticketq.ticket_ids'),
    -- The first half of a random UUID, with its version digit turned from 4 to 8.
    ('x' || overlay(left(replace(gen_random_uuid()::text, '-', ''), 16) placing '8' from 13))::bit(64)::bigint,
    queue, name, priority, payload, key, group_name, delay_ms,
    date_bin('1 millisecond', run_at, 'epoch'), date_bin('1 millisecond', deadline, 'epoch'), max_attempts, holder_id,
    timeout_ms, date_bin('1 millisecond', expires_at, 'epoch'), ttl_ms, on_duplicate, max_delay_ms, nullif(tags, '{}'), metadata,
    depends_on, run_if_failed)
  returning a.id, a.secret into ticket;
  if on_duplicate is not null then return null; end if;
  return coalesce(holder_uuid, ticketq.ticket_uuid(ticket.id, ticket.secret));
end $$;

-- An earlier release's version has fewer arguments, and calls would be ambiguous if it stayed. Who may call it carries over.
do $$
declare
  newest regprocedure := (select oid from pg_proc where pronamespace = 'ticketq'::regnamespace and proname = 'create_ticket' order by pronargs desc limit 1);
  old record;
  grantee text;
begin
  for old in
    select oid::regprocedure as signature, proacl from pg_proc
    where pronamespace = 'ticketq'::regnamespace and proname = 'create_ticket' and oid <> newest
  loop
    if old.proacl is not null then execute format('revoke execute on function %s from public', newest); end if;
    for grantee in select case a.grantee when 0 then 'public' else a.grantee::regrole::text end from aclexplode(old.proacl) a loop
      execute format('grant execute on function %s to %s', newest, grantee);
    end loop;
    begin
      execute format('drop function %s', old.signature);
    exception when dependent_objects_still_exist then
      -- A user's own function is bound to it, and goes on calling it under this name.
      execute format('alter function %s rename to create_ticket_replaced', old.signature);
    end;
  end loop;
end $$;
