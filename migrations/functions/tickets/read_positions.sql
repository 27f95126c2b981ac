-- The place in line of those tickets that wait with at most 100,000 ahead, and their queue's recent rate of
-- service. Each band is scanned once, as far as its last wanted ticket, however many are asked for.
-- In a FAIR queue it looks only as far as `fair_lengths`, and gives the queue's name for each ticket that is further back.
create or replace function ticketq.read_positions(ids bigint[], fair_lengths integer[])
returns table (id bigint, "position" bigint, tickets_ahead bigint, served_per_ms double precision, fair_queue text)
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_custom_plan
as $$
declare
  line record;
  rate double precision;
  fair_name text;
  weights integer[];
  backlogs bigint[];
begin
  for line in
    select queue_id, band, array_agg(ticket_id order by ticket_id) as ids
    from ticketq.waiting where ctid = any((select ticketq.waiting_ctids(ids))::tid[]) group by queue_id, band
  loop
    fair_name := (select name from ticketq.queues where queues.id = line.queue_id and ordering = 'FAIR');
    select sum(served) / greatest(1000, date_part('epoch', now() - min(at)) * 1000) into rate from (
      select at, served from ticketq.minutes
      where queue_id = line.queue_id and at > now() - interval '10 minutes' and served > 0
      union all
      select date_bin('1 minute', at, 'epoch'), size from ticketq.pending_changes(line.queue_id) where kind in ('CLAIMED', 'DRAINED')
    ) recent;
    select array_agg((band -> 'weight')::integer order by n), array_agg((
        select coalesce(sum(tickets), 0) from ticketq.counts c where (c.queue_id, c.state, c.band) = (line.queue_id, 'WAITING', n - 1)
      ) order by n)
    into weights, backlogs from ticketq.queues q, jsonb_array_elements(q.bands) with ordinality b (band, n) where q.id = line.queue_id;

    if fair_name is not null then
      return query
      select ticket_id, min(place), ticketq.tickets_ahead(min(place), line.band, weights, backlogs), rate,
        case when min(place) is null then fair_name end
      from (
        select * from ticketq.fair_positions(line.queue_id, line.band, line.ids, coalesce(fair_lengths, '{}'))
        union all
        select unnest(line.ids), null
      ) all_asked group by ticket_id;
      continue;
    end if;

    return query
    select ahead.ticket_id, ahead.place, ticketq.tickets_ahead(ahead.place, line.band, weights, backlogs), rate, null from (
      select ticket_id, row_number() over (order by rank, ticket_id rows unbounded preceding) as place from ticketq.waiting
      where queue_id = line.queue_id and band = line.band
        and (rank, ticket_id) >= (select from_rank, from_id from ticketq.scan_ranges(line.queue_id, line.band) limit 1)
      order by rank, ticket_id limit 100001
    ) ahead
    where ahead.ticket_id = any(line.ids) limit cardinality(line.ids);
  end loop;
end $$;
