-- Reads the `tickets` rows of dequeued tickets. It gives arrays for the event log, and for the answer one JSON array
-- for each ticket, which is the cheapest form to write and to parse. src/queue/dequeue/dequeued-ticket.ts names its
-- items.
create or replace function ticketq.read_dequeued(
  q ticketq.queues, ids bigint[], run_ats timestamptz[], attempts integer[], at timestamptz,
  out tickets text, out secrets bigint[], out keys text[], out bands smallint[], out groups text[], out waited_ms double precision,
  out timeouts integer[]
)
language plpgsql as $$
declare
  banded boolean := q.bands <> '[]';
begin
  select
    '[["' || string_agg(concat_ws(',',
      to_hex(secret) || '"', id, to_json(name), priority, attempt, max_attempts,
      ticketq.epoch_ms(created_at), ticketq.epoch_ms(run_at), coalesce(payload::text, 'null'),
      case when banded then concat(coalesce(optional, 'null'), ',', q.bands -> band::integer -> 'name') else optional end
    ), '],["') || ']]',
    array_agg(secret), array_agg(key), array_agg(band) filter (where banded), array_agg(group_name),
    sum(date_part('epoch', at - run_at)) * 1000,
    case when count(timeout_ms) > 0 then array_agg(timeout_ms) end
  into tickets, secrets, keys, bands, groups, waited_ms, timeouts
  from (select unnest(ids) as id, unnest(run_ats) as run_at, unnest(attempts) as attempt) w
  cross join lateral (
    select secret, name, priority, max_attempts, created_at, payload, key, group_name, band,
      ticketq.optional_fields(t, q.timeout_ms)::text as optional, coalesce(t.timeout_ms, q.timeout_ms) as timeout_ms
    from ticketq.tickets t where id = w.id offset 0
  ) t;
end $$;
