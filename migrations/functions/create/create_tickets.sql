-- Adds tickets to a queue, all or none. Each array has an item for each ticket, and is null if no ticket has a value
-- for it. An item of `options` holds a ticket's optional fields, named as the columns of `arrivals` are.
--
-- `holders` is null unless some input was answered by a ticket that already had its key, and `holder_details` describes
-- those and any that are BLOCKED. A holder that is kept takes the input's priority and due time if they are more urgent,
-- unless `expedite` is false.
create or replace function ticketq.create_tickets(
  queue text, secrets bigint[], names text[], priorities smallint[], payloads json[], options json[] default null,
  digests text[] default null, fingerprints text[] default null, call_sizes integer[] default null,
  given_ids bigint[] default null, expedite boolean default true, check_room boolean default true
) returns table (ids json, holders json, holder_details json, created_at timestamptz, max_attempts integer, bands json,
  default_timeout_ms integer)
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues;
  extras ticketq.arrivals[];  -- `options`, parsed
  keys text[];
  groups text[];
  replacing boolean[];        -- null unless some input asks for REPLACE or DEBOUNCE
  needs_release boolean;
  has_tags boolean;
  no_group text;
  at timestamptz;
  new_ids bigint[];
  holder_ids bigint[];
  earlier_ids bigint[];  -- as holder_ids, but null for each input that is a new ticket
  blocked_ids bigint[];
  due_ats timestamptz[];
  added record;
  delayed record;
begin
  if options is not null then
    extras := array(select json_populate_record(null::ticketq.arrivals, option) from unnest(options) option);
    select case when count(key) > 0 then array_agg(key) end, case when count(group_name) > 0 then array_agg(group_name) end,
      case when bool_or(on_duplicate <> 'KEEP') then array_agg(on_duplicate <> 'KEEP') end,
      bool_or(num_nonnulls(timeout_ms, expires_at, ttl_ms, tags, metadata) > 0), count(tags) > 0
    into keys, groups, replacing, needs_release, has_tags from unnest(extras);
    if needs_release then perform ticketq.require_release('0.2.0', 'time limits, expiry, tags or metadata'); end if;
    if replacing is not null then perform ticketq.require_release('0.2.0', 'REPLACE or DEBOUNCE'); end if;
  end if;
  q := ticketq.lock_queue(queue, create_missing => true);
  -- Changing a key's holder may need the limit lock too, and that must come before the key's lock.
  if (check_room and ticketq.is_bounded(q)) or (keys is not null and expedite and ticketq.serves_by_group(q)) then
    perform ticketq.lock_limits(q);
  end if;
  no_group := ticketq.name_for_no_group(q);
  at := ticketq.clock();
  new_ids := coalesce(given_ids, array(select nextval('ticketq.ticket_ids') from generate_series(1, cardinality(names))));
  if keys is not null then
    due_ats := array(select ticketq.due_at(at, run_at, delay_ms) from unnest(extras));
    perform ticketq.expire_holders(q, keys, at);
    if expedite then perform ticketq.lock_holders(q, keys, priorities, due_ats, replacing); end if;
    holder_ids := ticketq.acquire_keys(q, new_ids, keys);
    if replacing is not null then
      select * into holder_ids, blocked_ids from ticketq.add_successors(q, new_ids, keys, groups, replacing, holder_ids);
    end if;
    holder_ids := nullif(holder_ids, new_ids);
  end if;
  if holder_ids is not null then
    earlier_ids := array(select nullif(holder, id) from unnest(holder_ids, new_ids) n (holder, id));
  end if;
  perform ticketq.remember_requests(digests, fingerprints, call_sizes, coalesce(holder_ids, new_ids), earlier_ids);
  if check_room and groups is not null and ticketq.limits_groups(q, 'max_size') then
    perform ticketq.check_group_sizes(q, array(select name from unnest(groups, earlier_ids) n (name, earlier) where earlier is null));
  end if;
  if check_room and q.max_size is not null then
    perform ticketq.check_capacity(q,
      array(select coalesce(priority, 0::smallint) from unnest(priorities, new_ids, earlier_ids) n (priority, id, earlier) where earlier is null),
      one_call => coalesce(cardinality(call_sizes), 1) = 1);
  end if;

  with given as (
    select unnest(new_ids) as id, unnest(earlier_ids) as earlier, unnest(secrets) as secret, unnest(names) as name,
      unnest(priorities) as given_priority, unnest(payloads) as payload, unnest(extras) as extra
  ), input as (
    select *, coalesce(given_priority, 0::smallint) as priority,
      least(ticketq.due_at(at, (extra).run_at, (extra).delay_ms), at + (extra).max_delay_ms * interval '1 millisecond') as due_at
    from given where earlier is null
  ), body as (
    insert into ticketq.tickets as t (id, secret, created_at, first_due_at, deadline, rank, queue_id, max_attempts,
      bytes, priority, band, name, key, group_name, payload, timeout_ms, expires_at, tags, metadata)
    select id, secret, at, due_at, (extra).deadline, ticketq.rank_of(q, priority, due_at, (extra).deadline, payload), q.id,
      coalesce((extra).max_attempts, q.max_attempts), ticketq.bytes_of(payload, (extra).tags, (extra).metadata), priority,
      ticketq.band_of(q.bands, priority), name, (extra).key, (extra).group_name, payload, (extra).timeout_ms,
      ticketq.expiry_of(at, (extra).expires_at, (extra).ttl_ms), (extra).tags, (extra).metadata::json
    from input
    returning t.id, t.secret, t.first_due_at, t.rank, t.bytes, t.priority, t.band, t.group_name, t.expires_at
  ), in_line as (
    insert into ticketq.waiting (ticket_id, rank, run_at, queue_id, attempt, bytes, band, expires_at, group_name)
    select id, rank, at, q.id, 0, bytes, band, expires_at, coalesce(group_name, no_group)
    from body where first_due_at = at
  )
  select array_agg(id) as ids, array_agg(secret) as secrets, array_agg(band) filter (where q.bands <> '[]') as bands,
    array_agg(group_name) filter (where groups is not null) as groups, max(first_due_at) > at as any_delayed,
    min(rank) as first_rank, min(id) as first_id
  into added from body;

  -- All tickets are logged as CREATED in one row, which keeps their events in input order. A second move, which has
  -- no event, then corrects the counts for those that are delayed.
  perform ticketq.record_move(q, 'CREATED', null, 'WAITING', added.ids, added.secrets, added.bands, added.groups,
    first_rank => added.first_rank, first_id => added.first_id);
  if added.any_delayed then
    with later as (
      select id, first_due_at, band, group_name, expires_at from ticketq.tickets where id = any(added.ids) and first_due_at > at
    ), put_off as (
      insert into ticketq.scheduled (ticket_id, run_at, queue_id, attempt, expires_at)
      select id, first_due_at, q.id, 0, expires_at from later
    )
    select array_agg(id) as ids, array_agg(band) as bands, array_agg(group_name) as groups into delayed from later;
    perform ticketq.record_move(q, null, 'WAITING', 'SCHEDULED', delayed.ids, null, delayed.bands, delayed.groups);
  end if;
  if has_tags then perform ticketq.index_tags(added.ids); end if;
  if blocked_ids is not null then perform ticketq.move_tickets(q, 'BLOCKED', blocked_ids, 'BLOCKED'); end if;

  if holder_ids is not null then
    perform ticketq.check_duplicates(earlier_ids, names, groups, payloads, replacing);
    if replacing is not null then perform ticketq.replace_holders(q, at, earlier_ids, replacing, names, priorities, payloads, extras); end if;
    if expedite then
      perform ticketq.expedite_holders(q,
        array(select case when replaces is not true then id end from unnest(earlier_ids, replacing) i (id, replaces)), priorities, due_ats);
    end if;
  end if;
  if holder_ids is not null or blocked_ids is not null then holder_details := ticketq.describe_holders(earlier_ids || blocked_ids); end if;

  created_at := at;
  ids := to_json(new_ids);
  holders := to_json(holder_ids);
  max_attempts := q.max_attempts;
  default_timeout_ms := q.timeout_ms;
  if q.bands <> '[]' then
    bands := (
      select json_agg(q.bands -> ticketq.band_of(q.bands, coalesce(priority, 0::smallint))::integer -> 'name')
      from unnest(priorities, new_ids) n (priority, id));
  end if;
  return next;
end $$;
