-- How many of the tickets wanted a queue's concurrency and rate limit allow now; and, if the rate limit is
-- what holds the rest, when it will allow another.
create or replace function ticketq.allowance(
  q ticketq.queues, wanted integer, claiming boolean, out allowed integer, out retry_in_ms double precision
)
language plpgsql as $$
declare
  tokens double precision;
begin
  perform ticketq.lock_limits(q);
  allowed := wanted;
  if claiming and q.concurrency is not null then
    allowed := least(allowed, q.concurrency - ticketq.count_tickets(q, 'CLAIMED'));
  end if;
  if q.rate_limit is not null then
    tokens := ticketq.tokens_at(q, clock_timestamp());
    if tokens < allowed then
      allowed := floor(tokens);
      retry_in_ms := ceil((allowed + 1 - tokens) * (q.rate_limit -> 'perMs')::integer / (q.rate_limit -> 'count')::integer);
    end if;
  end if;
end $$;
