-- How many of the tickets wanted a queue's concurrency and rate limit allow now; and, if the rate limit is
-- what holds the rest, when it will allow another.
create or replace function ticketq.allowance(
  q ticketq.queues, wanted integer, claiming boolean, out allowed integer, out retry_in_ms double precision
)
language plpgsql as $$
declare
  per_ms integer := q.rate_limit -> 'perMs';
  window_start timestamptz;
  recent record;
begin
  perform ticketq.lock_limits(q);
  allowed := wanted;
  if claiming and q.concurrency is not null then
    allowed := least(allowed, q.concurrency - ticketq.count_tickets(q, 'CLAIMED'));
  end if;
  if q.rate_limit is not null then
    window_start := ticketq.clock() - per_ms * interval '1 millisecond';
    select greatest(0, (q.rate_limit -> 'count')::integer - coalesce(sum(tickets), 0)) as room, min(last_at) as first_at
    into recent from ticketq.rate_grants where queue_id = q.id and slot_end > window_start and last_at > window_start;
    if recent.room < allowed then
      allowed := recent.room;
      retry_in_ms := least(per_ms, ceil(date_part('epoch', recent.first_at - window_start) * 1000));
    end if;
  end if;
end $$;
