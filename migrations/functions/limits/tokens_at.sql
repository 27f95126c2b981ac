-- What a queue's token bucket holds at a moment: what was left, and what has trickled in since.
create or replace function ticketq.tokens_at(q ticketq.queues, moment timestamptz) returns double precision
language plpgsql as $$
declare
  capacity integer := q.rate_limit -> 'count';
begin
  return least(capacity, (
    select tokens + greatest(0, date_part('epoch', moment - at)) * 1000 * capacity / (q.rate_limit -> 'perMs')::integer
    from ticketq.rate_buckets where queue_id = q.id));
end $$;
