-- The columns of group_settings that some group of a queue has set.
create or replace function ticketq.overrides_in_use(queue integer) returns text[]
language sql stable as $$
  select array_remove(array[
    case when count(concurrency) > 0 then 'concurrency' end,
    case when count(max_size) > 0 then 'max_size' end,
    case when count(paused) > 0 then 'paused' end,
    case when max(paused_until) > now() then 'paused_until' end,
    case when count(rate_limit) > 0 then 'rate_limit' end,
    case when count(weight) > 0 then 'weight' end
  ], null)
  from ticketq.group_settings where queue_id = queue
$$;
