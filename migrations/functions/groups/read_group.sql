-- A group's settings in force and its counts. `blocked_by` is the ticket that holds it up under strictGroups: an oldest
-- one that is neither in line nor running, or a cancelled one whose worker has not let go.
create or replace function ticketq.read_group(of_queue integer, given_name text)
returns table (weight integer, concurrency integer, rate_limit jsonb, max_size integer, paused boolean, paused_until timestamptz,
  waiting bigint, claimed bigint, blocked_by uuid)
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
#variable_conflict use_column
declare
  q ticketq.queues := (select queues from ticketq.queues where id = of_queue);
  wanted text collate "C" := given_name;
begin
  return query
  select s.weight, s.concurrency, s.rate_limit, s.max_size, s.paused or s.paused_until > now() is true,
    case when s.paused_until > now() and not s.paused then s.paused_until end,
    coalesce((select waiting from ticketq.group_totals where (queue_id, group_name) = (q.id, wanted)), 0)
      + (select coalesce(sum(waiting), 0) from ticketq.group_deltas where queue_id = q.id and group_name = wanted),
    (select count(*) from ticketq.leases where group_name = wanted and queue_id = q.id and generation >= (select * from ticketq.generation_of(q.id))),
    coalesce(
      (select id from ticketq.ticket_rows where insertion_id = (
        select min(ticket_id) from ticketq.cancelled_leases where queue_id = q.id and group_name = wanted and expires_at > now())),
      (select id from ticketq.ticket_rows where state not in ('WAITING', 'CLAIMED') and insertion_id = (
        select min(ticket_id) from ticketq.group_order where group_name = wanted and queue_id = q.id)))
  from ticketq.settings_of_group(q, wanted) s;
end $$;
