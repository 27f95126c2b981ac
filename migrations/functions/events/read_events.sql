-- A page of about a thousand events after a position, with the bounds of the log in the same snapshot.
-- Gives no row when there is no such queue. With a null position it gives the bounds alone.
create or replace function ticketq.read_events(queue text, after bigint)
returns table (queue_id integer, head bigint, trimmed bigint, trimmed_by_kind jsonb, runs json)
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  wanted integer := (select id from ticketq.queues where name = queue collate "C");
begin
  perform ticketq.sequence_events(wanted);
  return query
  select l.queue_id, l.head, l.trimmed, l.trimmed_by_kind, (
    select json_agg(json_build_object('position', e.position, 'kind', e.kind, 'at', e.at, 'ticketIds',
      array(select ticketq.ticket_uuid(t.id, t.secret) from unnest(e.ticket_ids, e.secrets) t (id, secret))
    ) order by e.position)
    from ticketq.events e
    where e.queue_id = wanted and e.position > after and e.position <= 1000 + (
      select min(f.position) from ticketq.events f where f.queue_id = wanted and f.position > after)
  )
  from ticketq.logs l where l.queue_id = wanted;
end $$;
