-- Admits arrivals of one queue that have dependencies or a parent. They all have the same parent and step, or none.
create or replace function ticketq.admit_linked(given ticketq.arrivals[]) returns void
language plpgsql as $$
declare
  first ticketq.arrivals := given[1];
  parent record := ticketq.parse_lease('parent_lease', first.parent_lease);
  batch record;
  edges json;
begin
  select array_agg(id) as ids, array_agg(secret) as secrets, array_agg(name) as names, array_agg(priority) as priorities,
    array_agg(payload) as payloads, array_agg(ticketq.options_of(a)) as options, array_agg(run_if_failed) as run_if_failed
  into batch from unnest(given) a;

  -- The ids are sorted, so width_bucket finds a dependency that is among them.
  select coalesce(json_agg(edge order by input, list_index), '[]') into edges from (
    select a.ordinality as input, d.n - 1 as list_index, earlier_input, d.id as dependency_uuid,
      case when earlier_input is null then insertion_id end as dependency_id
    from unnest(given) with ordinality a,
      lateral (select id, min(n) as n from unnest(a.depends_on) with ordinality named (id, n) group by id) d,
      ticketq.insertion_id_of(d.id) insertion_id,
      lateral (select case when batch.ids[n] = insertion_id then n end from width_bucket(insertion_id, batch.ids) n) e (earlier_input)
  ) edge;

  if (
    select earlier_ids from ticketq.create_linked_tickets(first.queue, batch.secrets, batch.names, batch.priorities, batch.payloads,
      batch.options, null, null, edges, batch.run_if_failed, null, null, parent.queue, parent.ticket_id, parent.nonce, first.parent_step,
      given_ids => batch.ids)
  ) is not null then
    raise serialization_failure using message = 'The parent was given this step meanwhile. Run the transaction again.';
  end if;
  perform pg_notify('ticketq', 'sql queue ' || first.queue);
end $$;
