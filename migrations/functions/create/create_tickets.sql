-- Admits tickets to a queue, all or none: one array for each field, null where no ticket has it.
-- `holders` is null unless some input was answered by a ticket that already had its key.
create or replace function ticketq.create_tickets(
  queue text, secrets bigint[], names text[], priorities smallint[], payloads json[], keys text[], groups text[],
  delays integer[], run_ats timestamptz[], deadlines timestamptz[], attempt_limits integer[],
  digests text[] default null, fingerprints text[] default null, call_sizes integer[] default null,
  given_ids bigint[] default null
) returns table (ids json, holders json, created_at timestamptz, max_attempts integer, bands json)
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := ticketq.lock_queue(queue, create_missing => true);
  at timestamptz;
  new_ids bigint[];
  holder_ids bigint[];
  added record;
  delayed record;
  repeated record;
  held record;
begin
  if q.max_size is not null then perform ticketq.lock_limits(q); end if;
  at := ticketq.clock();
  new_ids := coalesce(given_ids, array(select nextval('ticketq.ticket_ids') from generate_series(1, cardinality(names))));
  if keys is not null then holder_ids := nullif(ticketq.take_keys(q, new_ids, keys), new_ids); end if;
  perform ticketq.remember_requests(digests, fingerprints, call_sizes, coalesce(holder_ids, new_ids));
  if q.max_size is not null then
    perform ticketq.check_room(q,
      array(select priority from unnest(priorities, new_ids, holder_ids) n (priority, id, holder) where holder is null or holder = id),
      one_call => coalesce(cardinality(call_sizes), 1) = 1);
  end if;

  with input as (
    select unnest(new_ids) as id, unnest(holder_ids) as holder, unnest(secrets) as secret, unnest(names) as name,
      unnest(priorities) as priority, unnest(payloads) as payload, unnest(keys) as key, unnest(groups) as group_name,
      greatest(at, unnest(run_ats), at + unnest(delays) * interval '1 millisecond') as due_at,
      unnest(deadlines) as deadline, unnest(attempt_limits) as attempt_limit
  ), body as (
    insert into ticketq.tickets as t (id, secret, created_at, first_due_at, deadline, rank, queue_id, max_attempts,
      bytes, priority, band, name, key, group_name, payload)
    select id, secret, at, due_at, deadline, ticketq.rank_of(q, priority, due_at, deadline, payload), q.id,
      coalesce(attempt_limit, q.max_attempts), coalesce(octet_length(payload::text), 0), priority,
      ticketq.band_of(q.bands, priority), name, key, group_name, payload
    from input where holder is null or holder = id
    returning t.id, t.secret, t.first_due_at, t.rank, t.bytes, t.priority, t.band, t.group_name
  ), in_line as (
    insert into ticketq.waiting (ticket_id, rank, run_at, queue_id, attempt, bytes, band, parked, group_name)
    select id, rank, at, q.id, 0, bytes, band, ticketq.parked_at_first(q, group_name), group_name
    from body where first_due_at = at
  )
  select array_agg(id) as ids, array_agg(secret) as secrets, array_agg(band) filter (where q.bands <> '[]') as bands,
    array_agg(group_name) filter (where groups is not null) as groups, max(first_due_at) > at as any_delayed,
    min(rank) as first_rank, min(id) as first_id
  into added from body;

  -- One CREATED row keeps the events in input order; a silent move then corrects the counts.
  perform ticketq.log_move(q, 'CREATED', null, 'WAITING', added.ids, added.secrets, added.bands, added.groups,
    first_rank => added.first_rank, first_id => added.first_id);
  if added.any_delayed then
    with later as (
      select id, first_due_at, band, group_name from ticketq.tickets where id = any(added.ids) and first_due_at > at
    ), put_off as (
      insert into ticketq.scheduled (ticket_id, run_at, queue_id, attempt) select id, first_due_at, q.id, 0 from later
    )
    select array_agg(id) as ids, array_agg(band) as bands, array_agg(group_name) as groups into delayed from later;
    perform ticketq.log_move(q, null, 'WAITING', 'SCHEDULED', delayed.ids, null, delayed.bands, delayed.groups);
  end if;

  if holder_ids is not null then
    for repeated in
      select * from unnest(new_ids, holder_ids, names, groups, payloads) r (id, holder, name, group_name, payload) where id <> holder
    loop
      select name, key, group_name, payload into held from ticketq.tickets where id = repeated.holder;
      perform ticketq.check_same_ticket(held, repeated.name, repeated.group_name, repeated.payload);
    end loop;
  end if;

  created_at := at;
  ids := to_json(new_ids);
  holders := to_json(holder_ids);
  max_attempts := q.max_attempts;
  if q.bands <> '[]' then
    bands := (select json_agg(q.bands -> ticketq.band_of(q.bands, p)::integer -> 'name') from unnest(priorities) p);
  end if;
  return next;
end $$;
