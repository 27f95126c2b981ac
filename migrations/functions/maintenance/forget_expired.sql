-- Deletes a batch of each kind of row that counts only for a while, and gives whether there may be more.
create or replace function ticketq.forget_expired(batch integer) returns boolean
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  more boolean;
begin
  with requests as (
    delete from ticketq.requests where ctid = any(array(
      select ctid from ticketq.requests where created_at < now() - interval '1 hour' order by created_at limit batch for update skip locked))
    returning 1
  ), grants as (
    delete from ticketq.rate_grants where ctid = any(array(
      select ctid from ticketq.rate_grants where forget_at < now() order by forget_at limit batch for update skip locked))
    returning 1
  ), workers as (
    delete from ticketq.workers where ctid = any(array(
      select ctid from ticketq.workers where last_seen_at < now() - interval '1 minute' order by last_seen_at limit batch for update skip locked))
    returning 1
  ), pauses as (
    delete from ticketq.group_settings where ctid = any(array(
      select ctid from ticketq.group_settings
      where paused_until < now() and num_nonnulls(weight, concurrency, rate_limit, max_size, paused) = 0 limit batch for update skip locked))
    returning 1
  )
  select batch in ((select count(*) from requests), (select count(*) from grants), (select count(*) from workers), (select count(*) from pauses))
  into more;
  return more;
end $$;
