-- How many more tickets a rate limit allows at this moment, and when it will next allow more. The name is a group's,
-- or empty for the limit of the queue as a whole. It returns a table so that the planner can inline it.
create or replace function ticketq.rate_room(queue integer, name text, rate_limit jsonb, moment timestamptz)
returns table (room bigint, frees_at timestamptz)
language sql stable as $$
  select greatest(0, (rate_limit -> 'count')::integer - coalesce(sum(tickets), 0)),
    min(last_at) + (rate_limit -> 'perMs')::integer * interval '1 millisecond'
  from ticketq.rate_grants
  where group_name = name collate "C" and queue_id = queue
    and slot_end > moment - (rate_limit -> 'perMs')::integer * interval '1 millisecond'
    and last_at > moment - (rate_limit -> 'perMs')::integer * interval '1 millisecond'
$$;
