-- Numbers a queue's committed changes and folds them into its totals. Sequence values commit out of
-- order, so a reader that followed them would skip events; positions given here, under a lock, do not.
create or replace function ticketq.sequence_events(queue integer) returns void
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off
set plan_cache_mode = force_generic_plan
as $$
declare
  last_position bigint;
  counts_scheduled boolean;
  by_priority boolean;
  emptied text[];
begin
  if not exists (select from ticketq.pending_changes(queue)) then return; end if;
  select head into last_position from ticketq.logs where queue_id = queue for update;
  if not found then return; end if;
  select ticketq.limits_groups(q, 'max_size'), ordering in ('PRIORITY', 'FAIR') into counts_scheduled, by_priority
  from ticketq.queues q where id = queue;

  with taken as (
    delete from ticketq.changes c where queue_id = queue and id > (select * from ticketq.generation_of(queue)) returning c as change, c.*
  ), numbered as (
    insert into ticketq.events (position, at, queue_id, kind, ticket_ids, secrets)
    select last_position + sum(size) over (order by id), at, queue, kind, ticket_ids, secrets
    from taken where kind is not null
    returning position
  ), advanced as (
    update ticketq.logs set head = coalesce((select max(position) from numbered), head) where queue_id = queue
  ), sample as (
    -- A queue that is busy enough to fill this sample gets a scan start for each priority in it.
    select array_agg(id) as ids from (select unnest(ticket_ids) from taken where kind in ('CREATED', 'CLAIMED', 'DRAINED') and by_priority limit 16) moved (id)
    having count(*) = 16
  ), totalled as (
    insert into ticketq.totals as t (queue_id, state, band, tickets, floor_rank, floor_id, start_ranks, start_ids)
    select queue, sums.state, sums.band, sums.tickets, coalesce(s.floor_rank, 0), coalesce(s.floor_id, 0), s.start_ranks, s.start_ids
    from (select d.state, d.band, sum(d.tickets) as tickets from taken, ticketq.deltas(taken.change) d group by 1, 2) sums
    left join lateral (
      select * from ticketq.find_scan_starts(queue, sums.band, (select ids from sample)) where sums.state = 'WAITING' offset 0
    ) s on true
    on conflict (queue_id, state, band) do update set tickets = t.tickets + excluded.tickets,
      floor_rank = excluded.floor_rank, floor_id = excluded.floor_id, start_ranks = excluded.start_ranks, start_ids = excluded.start_ids
  ), charted as (
    insert into ticketq.minutes as m (queue_id, at, band, created, served, completed, failed, retried, drained, waited_ms)
    select queue, date_bin('1 minute', at, 'epoch'), coalesce(part.band, 0),
      coalesce(sum(part.tickets) filter (where kind = 'CREATED'), 0),
      coalesce(sum(part.tickets) filter (where kind in ('CLAIMED', 'DRAINED')), 0),
      coalesce(sum(part.tickets) filter (where kind = 'COMPLETED'), 0),
      coalesce(sum(part.tickets) filter (where kind = 'FAILED'), 0),
      coalesce(sum(part.tickets) filter (where kind = 'RETRIED'), 0),
      coalesce(sum(part.tickets) filter (where kind = 'DRAINED'), 0),
      coalesce(sum(waited_ms * part.tickets / size), 0)
    from taken cross join lateral (
      select null, size where bands is null union all select b, count(*) from unnest(bands) b group by b
    ) part (band, tickets)
    where kind is not null group by 2, 3
    on conflict (queue_id, at, band) do update set
      created = m.created + excluded.created, served = m.served + excluded.served,
      completed = m.completed + excluded.completed, failed = m.failed + excluded.failed,
      retried = m.retried + excluded.retried, drained = m.drained + excluded.drained,
      waited_ms = m.waited_ms + excluded.waited_ms
  ), counted as (
    -- The views here and below share this statement's snapshot, so they still show exactly the rows taken.
    insert into ticketq.counters as c (queue_id, name, bucket, total, total_ms)
    select queue, name, bucket, sum(total), sum(total_ms) from ticketq.counter_deltas where queue_id = queue group by name, bucket
    on conflict (queue_id, name, bucket) do update set total = c.total + excluded.total, total_ms = c.total_ms + excluded.total_ms
  ), grouped as (
    insert into ticketq.group_totals as g (queue_id, group_name, waiting, scheduled)
    select * from (
      select queue, group_name, sum(waiting) as waiting, sum(scheduled) * counts_scheduled::integer as scheduled
      from ticketq.group_deltas where queue_id = queue group by group_name
    ) sums
    where (waiting, scheduled) <> (0, 0)
    on conflict (queue_id, group_name) do update set waiting = g.waiting + excluded.waiting, scheduled = g.scheduled + excluded.scheduled
    returning group_name, waiting, scheduled
  )
  select array_agg(group_name) into emptied from grouped where (waiting, scheduled) = (0, 0);

  delete from ticketq.group_totals where queue_id = queue and group_name = any(emptied);
end $$;
