create or replace function ticketq.spend_tokens(q ticketq.queues, spent integer) returns void
language plpgsql as $$
declare
  now timestamptz := clock_timestamp();
begin
  insert into ticketq.rate_buckets (queue_id, tokens, at) values (q.id, ticketq.tokens_at(q, now) - spent, now)
  on conflict (queue_id) do update set tokens = excluded.tokens, at = excluded.at;
end $$;
