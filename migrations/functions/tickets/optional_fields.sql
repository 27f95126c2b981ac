-- The optional fields that a ticket shows, by their names in src/model/ticket-fields.ts. Null if it has none.
create or replace function ticketq.optional_fields(t ticketq.tickets) returns json
language sql stable as $$
  select case when num_nonnulls(t.key, t.group_name, t.deadline) > 0 then
    json_build_object('key', t.key, 'group', t.group_name, 'deadline', ticketq.epoch_ms(t.deadline))
  end
$$;
