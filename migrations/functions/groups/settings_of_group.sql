-- The settings in force for a group: its own, or else the queue's. Tickets without a group have no limits.
-- It returns a table so that the planner can inline it.
create or replace function ticketq.settings_of_group(q ticketq.queues, name text)
returns table (weight integer, concurrency integer, rate_limit jsonb, max_size integer, paused boolean, paused_until timestamptz)
language sql stable as $$
  select coalesce(own.weight, 1),
    case when name <> '' then case when q.strict_groups then 1 else coalesce(own.concurrency, q.group_concurrency) end end,
    case when name <> '' then coalesce(own.rate_limit, q.group_rate_limit) end,
    case when name <> '' then coalesce(own.max_size, q.group_max_size) end,
    coalesce(own.paused, false), own.paused_until
  from (select) one_row left join lateral (
    select * from ticketq.group_settings
    where q.group_overrides <> '{}' and queue_id = q.id and group_name = name collate "C" offset 0
  ) own on true
$$;
