-- Works out again where held tickets belong in line, after their priority or the queue's settings changed.
create or replace function ticketq.rerank_tickets(q ticketq.queues, ids bigint[]) returns void
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  places tid[] := ticketq.waiting_ctids(ids);
  moved record;
begin
  update ticketq.tickets
  set band = ticketq.band_of(q.bands, priority), rank = ticketq.rank_of(q, priority, first_due_at, deadline, payload)
  where id = any(ids)
    and (band, rank) <> (ticketq.band_of(q.bands, priority), ticketq.rank_of(q, priority, first_due_at, deadline, payload));

  with lifted as (
    delete from ticketq.waiting where ctid = any(places) returning *
  ), ranked as materialized (
    select w.*, t.band as new_band, t.rank as new_rank
    from lifted w cross join lateral (select band, rank from ticketq.tickets where id = w.ticket_id offset 0) t
  ), put_back as (
    insert into ticketq.waiting (ticket_id, rank, run_at, queue_id, attempt, bytes, band, turn, expires_at, group_name)
    select ticket_id, new_rank, run_at, queue_id, attempt, bytes, new_band, turn, expires_at, group_name
    from ranked
  )
  select array_agg(ticket_id) as ids, array_agg(band) as old_bands, array_agg(new_band) as bands,
    array_agg(nullif(group_name, '')) as groups
  into moved from ranked;

  perform ticketq.record_move(q, null, 'WAITING', null, moved.ids, null, moved.old_bands, moved.groups);
  perform ticketq.record_move(q, null, null, 'WAITING', moved.ids, null, moved.bands, moved.groups);
end $$;
