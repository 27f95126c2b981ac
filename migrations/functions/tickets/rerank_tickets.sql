-- Works out again where held tickets belong in line, after they or the queue's settings changed. A ticket that was moved
-- to the front stays there if `keep_front` is true. With `front_ranks`, which go with the sorted `ids`, they are moved there.
create or replace function ticketq.rerank_tickets(
  q ticketq.queues, ids bigint[], keep_front boolean default true, front_ranks double precision[] default null
) returns void
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  places tid[] := ticketq.waiting_ctids(ids);
  moved record;
begin
  if front_ranks is not null then
    update ticketq.tickets set rank = front_ranks[width_bucket(id, ids)] where id = any(ids);
  else
    update ticketq.tickets
    set band = ticketq.band_of(q.bands, priority),
      rank = case when keep_front and ticketq.is_front_rank(rank) then rank else ticketq.rank_of(q, priority, first_due_at, deadline, payload) end
    where id = any(ids)
      and (band, rank) <> (ticketq.band_of(q.bands, priority), ticketq.rank_of(q, priority, first_due_at, deadline, payload));
  end if;

  with lifted as (
    delete from ticketq.waiting where ctid = any(places) returning *
  ), ranked as materialized (
    select w.*, t.band as new_band, t.rank as new_rank, t.bytes + coalesce(t.step_bytes, 0) as new_bytes, t.expires_at as new_expiry
    from lifted w cross join lateral (select band, rank, bytes, step_bytes, expires_at from ticketq.tickets where id = w.ticket_id offset 0) t
  ), put_back as (
    insert into ticketq.waiting (ticket_id, rank, run_at, queue_id, attempt, bytes, band, turn, expires_at, started_at, group_name)
    select ticket_id, new_rank, run_at, queue_id, attempt, new_bytes, new_band, turn, new_expiry, started_at, group_name
    from ranked
  )
  select array_agg(ticket_id) as ids, array_agg(band) as old_bands, array_agg(new_band) as bands,
    array_agg(nullif(group_name, '')) as groups, min(new_rank) as first_rank, min(ticket_id) as first_id
  into moved from ranked;

  perform ticketq.record_move(q, null, 'WAITING', null, moved.ids, null, moved.old_bands, moved.groups);
  perform ticketq.record_move(q, null, null, 'WAITING', moved.ids, null, moved.bands, moved.groups,
    first_rank => moved.first_rank, first_id => moved.first_id);
end $$;
