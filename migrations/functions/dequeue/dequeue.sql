-- Takes up to `wanted` tickets out of the line. Claims and drains both start here. This function decides how many
-- the queue's policies allow, and which of the two ways of choosing them applies.
create or replace function ticketq.dequeue(
  q ticketq.queues, wanted integer, max_bytes integer, claiming boolean, band_name text, inout credits integer[],
  out ids bigint[], out run_ats timestamptz[], out attempts integer[], out cut_short boolean, out retry_in_ms double precision
)
language plpgsql as $$
declare
  limit_groups boolean := claiming and q.group_concurrency is not null;
  weights integer[];
  chosen record;
begin
  if q.id is null then return; end if;
  if q.bands <> '[]' or band_name is not null or limit_groups then weights := ticketq.band_weights(q, band_name); end if;
  if q.paused then return; end if;
  if q.rate_limit is not null or q.concurrency is not null then
    select * into wanted, retry_in_ms from ticketq.allowance(q, wanted, claiming);
  end if;

  if weights is null then
    chosen := ticketq.choose_in_order(q, wanted, max_bytes);
    credits := null;
  else
    chosen := ticketq.choose_by_policy(q, wanted, max_bytes, weights, credits, limit_groups);
    -- A call that names a band stands outside the round robin.
    credits := case when q.bands <> '[]' and band_name is null then chosen.credits end;
  end if;

  ids := chosen.ids;
  run_ats := chosen.run_ats;
  attempts := chosen.attempts;
  cut_short := cardinality(ids) < wanted and chosen.bytes > max_bytes;
  -- If the line ran out before the rate limit did, waiting for the limit would change nothing.
  if coalesce(cardinality(ids), 0) < wanted then retry_in_ms := null; end if;
  if ids is not null then delete from ticketq.waiting where ctid = any(chosen.ctids); end if;
end $$;
