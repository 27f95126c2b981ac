-- Whether a queue's claims must choose a group before they choose a ticket. Only such a queue has rows in group_heads.
create or replace function ticketq.serves_by_group(q ticketq.queues) returns boolean
language sql stable as $$
  select q.ordering = 'FAIR' or q.strict_groups or q.group_concurrency is not null or q.group_rate_limit is not null
    or q.group_overrides && '{concurrency, rate_limit, paused, paused_until}'
$$;
