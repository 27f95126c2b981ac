-- Pauses the queue, or a ticket's group, until the delay of a release has passed. A pause is never shortened, and a
-- lease that is not current pauses nothing. Call it before any row is locked. It gives the queue as it now is.
create or replace function ticketq.pause_for_leases(q ticketq.queues, ids bigint[], nonces bigint[], delays integer[], pauses text[])
returns ticketq.queues
language plpgsql as $$
declare
  asked record;
begin
  select max(delay) filter (where pause = 'QUEUE') as queue_delay, array_agg(group_name) filter (where pause = 'GROUP') as groups,
    array_agg(delay) filter (where pause = 'GROUP') as group_delays
  into asked
  from (
    select group_name, delays[width_bucket(ticket_id, ids)] as delay, pauses[width_bucket(ticket_id, ids)] as pause
    from ticketq.leases where ticket_id = any(ids) and queue_id = q.id and nonce = nonces[width_bucket(ticket_id, ids)]
  ) current_leases
  where delay > 0 and (pause = 'QUEUE' or group_name is not null);

  if asked.groups is not null then
    q := ticketq.lock_for_group_settings(q.name, '{paused_until}');
    perform ticketq.configure_groups(q.name, jsonb_object_agg(name, jsonb_build_object('paused_until',
      greatest(ticketq.clock() + delay * interval '1 millisecond', (select paused_until from ticketq.settings_of_group(q, name))))))
    from (select name, max(delay) as delay from unnest(asked.groups, asked.group_delays) g (name, delay) group by name) longest;
  end if;

  if asked.queue_delay is not null then
    perform ticketq.require_release('0.2.0', 'a pause that ends by itself');
    update ticketq.queues set paused_until = greatest(paused_until, ticketq.clock() + asked.queue_delay * interval '1 millisecond')
    where id = q.id returning * into q;
  end if;
  return q;
end $$;
