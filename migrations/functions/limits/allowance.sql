-- How many of the tickets wanted a queue's concurrency and rate limit allow now; and, if the rate limit is
-- what holds the rest, when it will allow another.
create or replace function ticketq.allowance(
  q ticketq.queues, wanted integer, claiming boolean, out allowed integer, out retry_at timestamptz
)
language plpgsql as $$
declare
  now timestamptz;
  rate record;
begin
  perform ticketq.lock_limits(q);
  allowed := wanted;
  if claiming and q.concurrency is not null then
    allowed := least(allowed, greatest(0, q.concurrency - ticketq.count_tickets(q, 'CLAIMED')));
  end if;
  if q.rate_limit is not null then
    now := ticketq.clock();
    select * into rate from ticketq.rate_room(q.id, '', q.rate_limit, now);
    if rate.room < allowed then
      allowed := rate.room;
      retry_at := coalesce(rate.frees_at, now + (q.rate_limit -> 'perMs')::integer * interval '1 millisecond');
    end if;
  end if;
end $$;
