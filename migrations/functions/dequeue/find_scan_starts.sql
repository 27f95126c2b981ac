-- What sequence_events stores for scan_ranges: the key of a band's first ticket, and under an old snapshot also the first
-- ticket at each busy rank. Those are the ranks of a `sample` of recent tickets, and then the ones that were busy before, up to 16.
create or replace function ticketq.find_scan_starts(
  queue integer, band_number integer, sample bigint[],
  out floor_rank double precision, out floor_id bigint, out start_ranks double precision[], out start_ids bigint[]
)
language plpgsql stable as $$
declare
  no_ticket constant bigint := 9223372036854775807;
begin
  select w.rank, w.ticket_id into floor_rank, floor_id
  from ticketq.scan_ranges(queue, band_number) r cross join lateral (
    select rank, ticket_id from ticketq.waiting
    where queue_id = queue and band = band_number and (rank, ticket_id) >= (r.from_rank, r.from_id) and rank < r.before_rank
    order by rank, ticket_id limit 1
  ) w limit 1;
  floor_rank := coalesce(floor_rank, 'infinity');
  floor_id := coalesce(floor_id, no_ticket);

  select t.start_ranks into start_ranks from ticketq.totals t where (queue_id, state, band) = (queue, 'WAITING', band_number);
  if sample is null and start_ranks is null then return; end if;
  -- A replica of release 0.1 may still be in a call that began before the upgrade, which would not move these starts back.
  if not ticketq.has_old_snapshot() or exists (select from ticketq.replicas where version = '0.1.0' and lease_until > now()) then
    start_ranks := null;
    return;
  end if;
  with ranges as materialized (
    select * from ticketq.scan_ranges(queue, band_number)
  ), busy as (
    select rank from (
      select rank, true from ticketq.tickets where id = any(sample) and band = band_number
      union all select unnest(start_ranks), false
    ) known (rank, is_sampled)
    group by rank order by bool_or(is_sampled) desc, rank limit 16
  )
  select array_agg(busy.rank order by busy.rank), array_agg(coalesce(first.ticket_id, no_ticket) order by busy.rank)
  into start_ranks, start_ids
  from busy left join lateral (
    select ticket_id from ticketq.waiting
    where busy.rank >= floor_rank and (queue_id, band, rank) = (queue, band_number, busy.rank)
      and ticket_id >= coalesce((select from_id from ranges where from_rank = busy.rank), 0)
    order by ticket_id limit 1
  ) first on true;
end $$;
