-- Does what create_tickets does, for one call whose tickets have a parent or dependencies. `edges` is JSON for rows of
-- ticketq.edge, in the order of their inputs. It also gives each ticket's priority, the parent's group, and the queues
-- whose tickets it locked. If the parent has this step already, it only gives that call's ids, as `earlier_ids`.
create or replace function ticketq.create_linked_tickets(
  queue text, secrets bigint[], names text[], given_priorities smallint[], payloads json[], options json[],
  digests text[], fingerprints text[], given_edges json, run_if_failed boolean[], allowed_queues text[], allowed_groups text[],
  parent_queue text, parent bigint, parent_nonce bigint, step text, given_ids bigint[] default null
) returns table (ids json, holders json, holder_details json, created_at timestamptz, max_attempts integer, bands json,
  default_timeout_ms integer, priorities json, parent_group text, linked_queues json, earlier_ids json)
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '200ms'  -- It locks rows in several steps, so it gives way long before a deadlock would be detected.
as $$
declare
  size integer := coalesce(cardinality(names), 0);
  edges ticketq.edge[] := array(select json_populate_recordset(null::ticketq.edge, given_edges));
  edge ticketq.edge;
  dependency_ids bigint[];
  may_make_cycle boolean;
  locked ticketq.queues[];
  q ticketq.queues;
  earlier record;
  parent_priority smallint;
  urgencies smallint[];
  new_ids bigint[];
  unmet bigint[];
  created record;
  refused integer;
begin
  perform ticketq.require_release('0.2.0', 'workflows');
  -- A repeat is answered even if its dependencies have been deleted since.
  if exists (select from ticketq.steps where (ticket_id, is_signal, name) = (parent, false, step collate "C")) then edges := '{}'; end if;
  perform ticketq.check_dependencies(edges, allowed_queues, allowed_groups);
  dependency_ids := array(select distinct dependency_id from unnest(edges) where dependency_id is not null);

  -- Two calls could each add half of a cycle, so those that might add to one take turns.
  may_make_cycle := parent is not null
    and (dependency_ids <> '{}' or exists (select from ticketq.queues where name = queue collate "C" and strict_groups));
  if may_make_cycle then perform pg_advisory_xact_lock(7105, 0); end if;
  locked := ticketq.lock_linked(queue, dependency_ids, parent_queue, parent, parent_nonce);
  linked_queues := (select json_agg(name) from unnest(locked));
  select * into q from unnest(locked) where name = queue;

  if parent is not null then
    select value, first_child_id into earlier from ticketq.steps where (ticket_id, is_signal, name) = (parent, false, step collate "C");
    if found then
      if earlier.first_child_id is null then
        perform ticketq.raise_error('CONFLICT', 'NAME_TAKEN', 'parent.step is the name of a step that saveSteps stored.', '["parent", "step"]');
      end if;
      earlier_ids := earlier.value;
      return next;
      return;
    end if;
    select priority, group_name into parent_priority, parent_group from ticketq.tickets where id = parent;
    if parent_group is not null then
      options := array(
        select (jsonb_build_object('group_name', parent_group) || coalesce(option::jsonb, '{}'))::json from unnest(options, names) o (option, name));
    end if;
    if may_make_cycle then
      perform ticketq.check_no_cycle(q, parent, array(select option ->> 'group_name' from unnest(options) option), edges);
    end if;
  end if;
  -- A dependency may have been deleted before it was locked.
  if dependency_ids <> '{}' then perform ticketq.check_dependencies(edges, null, null); end if;

  -- Urgency flows back, from the last input to the first, and then on to the tickets that exist.
  urgencies := array(select coalesce(priority, parent_priority, '0') from unnest(given_priorities, names) p (priority, name));
  for edge in select * from unnest(edges) where earlier_input is not null order by input desc loop
    urgencies[edge.earlier_input] := least(urgencies[edge.earlier_input], urgencies[edge.input]);
  end loop;
  if dependency_ids <> '{}' then
    perform ticketq.raise_priorities(locked[n], asked.ids, asked.priorities)
    from generate_subscripts(locked, 1) n,
      (select array_agg(dependency_id) as ids, array_agg(urgencies[input]) as priorities from unnest(edges) where dependency_id is not null) asked;
  end if;
  priorities := to_json(urgencies);

  new_ids := coalesce(given_ids, array(select nextval('ticketq.ticket_ids') from generate_series(1, size)));
  if parent is not null then perform ticketq.link_children(parent, step, new_ids, secrets); end if;
  if edges <> '{}' then unmet := ticketq.link_dependencies(new_ids, edges, run_if_failed); end if;
  if size = 0 then
    return next;
    return;
  end if;

  -- A child is never refused for room, or a full queue would hold up its own parents for ever.
  select * into created from ticketq.create_tickets(queue, secrets, names, urgencies, payloads, options, digests, fingerprints,
    case when digests is not null then array[size] end, given_ids => new_ids, expedite => false, check_room => parent is null);
  if created.holder_details is not null then
    select min(n) - 1 into refused from unnest(new_ids, options) with ordinality i (id, option, n)
    where option ->> 'key' is not null and not exists (
      select from ticketq.keys where (queue_id, key) = (q.id, (option ->> 'key') collate "C") and ticket_id = id and predecessor_id is null offset 0);
    if refused is not null then
      perform ticketq.raise_error('CONFLICT', 'KEY_IN_USE',
        format('inputs[%s].key belongs to an unfinished ticket, which cannot stand in for one with a parent or dependencies.', refused),
        json_build_array('inputs', refused, 'key'));
    end if;
  end if;
  perform ticketq.move_tickets(q, 'BLOCKED', unmet, 'BLOCKED');
  if dependency_ids <> '{}' then
    perform ticketq.review_blocked(q, array(select id from unnest(unmet) id where ticketq.status_of_dependencies(id) = 'BROKEN'));
  end if;

  if unmet is not null or created.holder_details is not null then
    holder_details := ticketq.describe_holders(case when created.holder_details is null then unmet else new_ids end);
  end if;
  ids := created.ids;
  created_at := created.created_at;
  max_attempts := created.max_attempts;
  bands := created.bands;
  default_timeout_ms := created.default_timeout_ms;
  return next;
end $$;
