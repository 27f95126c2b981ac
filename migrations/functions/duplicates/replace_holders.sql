-- Makes each locked holder what the last input that replaces it describes. It keeps its id, group and insertion order, and
-- its priority if no such input gives one. Its due time moves to that of the last DEBOUNCE, if there is one.
-- If it would then expire before it is due, it takes the last input's due time.
create or replace function ticketq.replace_holders(
  q ticketq.queues, at timestamptz, holder_ids bigint[], replacing boolean[], given_names text[], priorities smallint[],
  given_payloads json[], given_extras ticketq.arrivals[]
) returns void
language plpgsql as $$
declare
  names text[] := given_names;
  payloads json[] := given_payloads;
  extras ticketq.arrivals[] := given_extras;
  ids bigint[];
  lasts integer[];
  new_priorities smallint[];
  debounced record;
  too_late record;
begin
  select array_agg(holder order by holder), array_agg(last order by holder), array_agg(priority order by holder)
  into ids, lasts, new_priorities
  from (
    select holder, max(n) as last, (max(array[n, priority]) filter (where priority is not null))[2] as priority
    from unnest(holder_ids, replacing, priorities) with ordinality i (holder, replaces, priority, n)
    where replaces and holder is not null group by holder
  ) asked;
  if ids is null then return; end if;

  perform ticketq.unindex_tags(ids);
  update ticketq.tickets t set (name, payload, bytes, deadline, max_attempts, timeout_ms, expires_at, tags, metadata) = (
    select names[n], payloads[n], ticketq.bytes_of(payloads[n], (extra).tags, (extra).metadata), (extra).deadline,
      coalesce((extra).max_attempts, q.max_attempts), (extra).timeout_ms, ticketq.expiry_of(at, (extra).expires_at, (extra).ttl_ms),
      (extra).tags, (extra).metadata::json
    from (select n, extras[n] as extra from (select lasts[width_bucket(t.id, ids)]) last (n) offset 0) input)
  where id = any(ids);
  perform ticketq.index_tags(ids);

  -- State rows have a copy of the expiry. rerank_tickets renews that of `waiting`.
  update ticketq.scheduled s set expires_at = (select expires_at from ticketq.tickets where id = s.ticket_id) where ticket_id = any(ids);
  update ticketq.blocked s set expires_at = (select expires_at from ticketq.tickets where id = s.ticket_id) where ticket_id = any(ids);
  perform ticketq.rerank_tickets(q, ids);
  perform ticketq.record_event(q, 'UPDATED', ids);
  if array_remove(new_priorities, null) <> '{}' then perform ticketq.set_priorities(q, ids, new_priorities); end if;

  select array_agg(holder order by holder) as ids, array_agg(least(
      ticketq.due_at(at, (extras[n]).run_at, (extras[n]).delay_ms),
      (select created_at from ticketq.tickets where id = holder) + (extras[n]).max_delay_ms * interval '1 millisecond'
    ) order by holder) as due_ats
  into debounced
  from (
    select holder, max(n) as n from unnest(holder_ids) with ordinality i (holder, n)
    where holder is not null and (extras[n]).on_duplicate = 'DEBOUNCE' group by holder
  ) asked;
  if debounced.ids is not null then perform ticketq.set_due_times(q, debounced.ids, debounced.due_ats, 'RESCHEDULED'); end if;

  select array_agg(id order by id) as ids, array_agg(ticketq.due_at(at, (extras[n]).run_at, (extras[n]).delay_ms) order by id) as due_ats
  into too_late
  from (select id, lasts[width_bucket(id, ids)] as n from ticketq.tickets where id = any(ids) and expires_at <= first_due_at) asked;
  if too_late.ids is not null then perform ticketq.set_due_times(q, too_late.ids, too_late.due_ats, 'RESCHEDULED'); end if;
end $$;
