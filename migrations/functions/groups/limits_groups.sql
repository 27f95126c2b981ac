-- Whether any group of a queue may have this limit, which is named by its column in group_settings.
create or replace function ticketq.limits_groups(q ticketq.queues, setting text) returns boolean
language sql immutable as $$
  select setting = any(q.group_overrides) or case setting
    when 'concurrency' then q.group_concurrency is not null or q.strict_groups
    when 'rate_limit' then q.group_rate_limit is not null
    when 'max_size' then q.group_max_size is not null
  end
$$;
