-- Takes up to `wanted` tickets out of the line. Claims and drains both start here. This function decides how many
-- the queue's policies allow, and which way of choosing them applies.
create or replace function ticketq.dequeue(
  q ticketq.queues, wanted integer, max_bytes integer, claiming boolean, band_name text, inout credits integer[],
  out ids bigint[], out run_ats timestamptz[], out attempts integer[], out turns double precision[],
  out cut_short boolean, out retry_in_ms double precision
)
language plpgsql as $$
declare
  by_group boolean := ticketq.serves_by_group(q);
  weights integer[];
  retry_at timestamptz;
  now timestamptz;
  chosen record;
  deleted integer;
begin
  if q.id is null then return; end if;
  if q.bands <> '[]' or band_name is not null then weights := ticketq.band_weights(q, band_name); end if;
  if q.paused then return; end if;
  if q.paused_until is not null and q.paused_until > ticketq.clock() then
    wanted := 0;
    retry_at := q.paused_until;
  elsif q.rate_limit is not null or q.concurrency is not null then
    select * into wanted, retry_at from ticketq.allowance(q, wanted, claiming);
  end if;

  if wanted > 0 then
    if by_group then
      -- A group cannot pass over an expired ticket as the other ways of choosing do, so those are cancelled first.
      -- If there may be more than one batch of them, the caller tries again.
      perform ticketq.lock_limits(q);
      now := ticketq.clock();
      if ticketq.cancel_expired(q, array(select ticket_id from ticketq.expired_ids(q.id, now) limit 5000)) = 5000 then
        cut_short := true;
        return;
      end if;
      perform ticketq.refresh_groups(q);
    end if;
    if weights is not null then
      chosen := ticketq.choose_by_policy(q, wanted, max_bytes, weights, credits, claiming);
    elsif not by_group then
      chosen := ticketq.choose_in_order(q, wanted, max_bytes);
    else
      chosen := ticketq.next_by_group(q, 0, wanted, claiming);
      -- If they do not all fit in one answer, they must be taken one by one.
      if chosen.bytes > max_bytes then chosen := ticketq.choose_by_policy(q, wanted, max_bytes, '{1}', null, claiming); end if;
    end if;
    ids := chosen.ids;
    run_ats := chosen.run_ats;
    attempts := chosen.attempts;
    cut_short := cardinality(ids) < wanted and chosen.bytes > max_bytes;
  end if;
  -- A call that names a band stands outside the round robin.
  if wanted > 0 and q.bands <> '[]' and band_name is null then credits := chosen.credits; else credits := null; end if;

  if ids is not null then
    delete from ticketq.waiting where ctid = any(chosen.ctids) and (expires_at > now) is not false;
    if by_group then
      get diagnostics deleted = row_count;
      if deleted < cardinality(ids) then raise lock_not_available using message = 'An expired ticket has just joined the line.'; end if;
      if q.ordering = 'FAIR' then turns := chosen.turns; end if;
      perform ticketq.record_turns(q, chosen.groups, chosen.ranks, chosen.turns, chosen.next_turns);
    end if;
  end if;

  -- If the line ran out before the queue's rate limit did, only a group's limit is worth waiting for.
  if coalesce(cardinality(ids), 0) < wanted then
    retry_at := null;
    if by_group then
      select min(recheck_at) into retry_at from ticketq.group_heads where queue_id = q.id and generation = (select * from ticketq.generation_of(q.id));
    end if;
  end if;
  if retry_at is not null then
    retry_in_ms := least(60000, greatest(1, ceil(date_part('epoch', retry_at - clock_timestamp()) * 1000)));
  end if;
end $$;
