-- How many of a group's tickets may be claimed and drained at this moment, and when time alone will change that.
-- Drains ignore concurrency, except that under strictGroups nothing may start while one of the group's tickets runs.
create or replace function ticketq.group_room(q ticketq.queues, of_generation bigint, name text, moment timestamptz)
returns table (claim_room integer, drain_room integer, recheck_at timestamptz, weight integer)
language sql stable as $$
  select least(by_time, by_leases)::integer, least(by_time, case when q.strict_groups then by_leases end)::integer, recheck_at, weight
  from (
    select s.weight, least(case when s.paused_until > moment then s.paused_until end, rate.frees_at, cancelled.expires_at) as recheck_at,
      case when s.paused or s.paused_until > moment then 0 else coalesce(rate.room, 2147483647) end as by_time,
      case when cancelled.expires_at is not null then 0 when s.concurrency is not null then greatest(0, s.concurrency - (
        select count(*) from ticketq.leases where group_name = name collate "C" and queue_id = q.id and generation >= of_generation))
      end as by_leases
    from ticketq.settings_of_group(q, name) s
    left join lateral (
      select * from ticketq.rate_room(q.id, name, s.rate_limit, moment) where s.rate_limit is not null offset 0
    ) rate on true
    left join lateral (
      select expires_at from ticketq.cancelled_leases
      where q.strict_groups and queue_id = q.id and group_name = name collate "C" and expires_at > moment limit 1
    ) cancelled on true
    offset 0
  ) rooms
$$;
