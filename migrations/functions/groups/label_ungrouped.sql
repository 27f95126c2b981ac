-- Before a queue can be served by group, its waiting tickets that have no group must get the empty name. This does that
-- for a batch of its line after a key, and gives the batch's last key, or null at the end. It holds the queue up for one
-- batch only, and the names do no harm in a plain queue.
create or replace function ticketq.label_ungrouped(queue text, batch integer, after json, out last json, out changed boolean)
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off
set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := (select queues from ticketq.queues where name = queue collate "C");
  next record;
begin
  if ticketq.serves_by_group(q) is not false then return; end if;

  select array_agg(ticket_id) filter (where group_name is null) as ungrouped,
    (array_agg(json_build_array(band, rank, ticket_id)))[batch] as last
  into next
  from (
    select * from ticketq.waiting
    where queue_id = q.id and (band, rank, ticket_id)
      > (coalesce((after ->> 0)::smallint, '-1'), coalesce((after ->> 1)::double precision, 0), coalesce((after ->> 2)::bigint, 0))
    order by band, rank, ticket_id limit batch
  ) part;

  last := next.last;
  changed := next.ungrouped is not null;
  if changed then
    perform ticketq.lock_queue(queue, exclusive => true);
    update ticketq.waiting set group_name = '' where ctid = any((select ticketq.waiting_ctids(next.ungrouped))::tid[]);
  end if;
end $$;
