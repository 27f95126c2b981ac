-- The optional fields that a ticket shows, by their names in src/model/ticket-fields.ts. Null if it has none.
create or replace function ticketq.optional_fields(t ticketq.tickets, queue_timeout_ms integer default null) returns json
language sql stable as $$
  select case
    when num_nonnulls(t.timeout_ms, queue_timeout_ms, t.expires_at, t.tags, t.metadata) > 0 then json_build_object(
      'key', t.key, 'group', t.group_name, 'deadline', ticketq.epoch_ms(t.deadline),
      'timeoutMs', coalesce(t.timeout_ms, queue_timeout_ms), 'expiresAt', ticketq.epoch_ms(t.expires_at),
      'tags', t.tags, 'metadata', t.metadata)
    when num_nonnulls(t.key, t.group_name, t.deadline) > 0 then json_build_object(
      'key', t.key, 'group', t.group_name, 'deadline', ticketq.epoch_ms(t.deadline))
  end
$$;
