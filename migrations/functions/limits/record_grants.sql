-- Notes, for the rate limits of a queue and its groups, that tickets of these groups have just been handed out. Call it
-- last, so that the time noted is later than any that the caller is told. A window has about a hundred slots, which
-- bounds the rows.
create or replace function ticketq.record_grants(q ticketq.queues, groups text[]) returns void
language plpgsql as $$
declare
  rounded_up timestamptz := ticketq.clock() + interval '1 millisecond';
begin
  insert into ticketq.rate_grants as g (queue_id, group_name, slot_end, last_at, forget_at, tickets)
  select q.id, name, slot_end, rounded_up, slot_end + per_ms * interval '1 millisecond', tickets
  from (
    select '' as name, q.rate_limit, cardinality(groups) as tickets
    union all
    select name, s.rate_limit, tickets
    from (select name, count(*) as tickets from unnest(groups) name where name is not null group by name) served,
      ticketq.settings_of_group(q, name) s
    where ticketq.limits_groups(q, 'rate_limit')
  ) granted,
    lateral (select (rate_limit -> 'perMs')::integer) p (per_ms),
    lateral (select ceil(per_ms / 100.0) * interval '1 millisecond') s (slot),
    lateral (select date_bin(slot, rounded_up, 'epoch') + slot) e (slot_end)
  where rate_limit is not null
  on conflict (group_name, queue_id, slot_end) do update
  set last_at = greatest(g.last_at, excluded.last_at), forget_at = excluded.forget_at, tickets = g.tickets + excluded.tickets;
end $$;
