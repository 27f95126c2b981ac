-- Reads the bodies of tickets that left the line: columns for the log, and for the answer one JSON array
-- for each, the cheapest form for both sides. src/queue/take/served-ticket.ts names the columns.
create or replace function ticketq.serve(
  q ticketq.queues, taken ticketq.waiting[], at timestamptz,
  out tickets text, out ids bigint[], out secrets bigint[], out keys text[],
  out bands smallint[], out groups text[], out waited_ms double precision
)
language plpgsql as $$
begin
  select
    '[' || string_agg(concat(
      '["', lpad(to_hex(t.secret), 16, '0'), '",', t.id, ',', to_json(t.name), ',', t.priority, ',', w.attempt, ',', t.max_attempts,
      ',', (date_part('epoch', t.created_at) * 1000)::bigint, ',', (date_part('epoch', w.run_at) * 1000)::bigint,
      ',', coalesce(t.payload::text, 'null'),
      case when num_nonnulls(t.key, t.group_name, t.deadline, q.bands -> 0) > 0 then
        ',' || json_build_array(t.key, t.group_name, t.deadline, q.bands -> t.band::integer -> 'name')
      end, ']'), ',') || ']',
    array_agg(t.id), array_agg(t.secret), array_agg(t.key), array_agg(t.band), array_agg(t.group_name),
    sum(date_part('epoch', at - w.run_at)) * 1000
  into tickets, ids, secrets, keys, bands, groups, waited_ms
  from unnest(taken) w cross join lateral (select * from ticketq.tickets where id = w.ticket_id offset 0) t;
end $$;
