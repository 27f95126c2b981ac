-- Records that held leases failed, and sends each ticket on: to the dead letters when it may not be retried,
-- else to wait out its delay. One that has expired meanwhile is cancelled instead. A null delay means the queue's backoff.
create or replace function ticketq.end_attempts(
  q ticketq.queues, held bigint[], ids bigint[], given_messages text[], retries boolean[], delays integer[],
  given_details text[] default null
) returns void
language plpgsql as $$
declare
  messages text[] := given_messages;
  details text[] := given_details;
  now timestamptz := ticketq.clock();
  next record;
begin
  insert into ticketq.failures (ticket_id, at, attempt, message, detail, worker)
  select ticket_id, now, attempt, messages[width_bucket(ticket_id, ids)], details[width_bucket(ticket_id, ids)], worker
  from ticketq.leases where ticket_id = any(held);

  delete from ticketq.failures where ctid = any(array(
    select old.ctid from unnest(held) h (id),
      lateral (select ctid from ticketq.failures where ticket_id = h.id order by id desc offset 25) old));

  with retried as (
    update ticketq.leases l set run_at = now + interval '1 millisecond' * coalesce(
      delays[width_bucket(ticket_id, ids)],
      -- The delay doubles with each attempt, plus up to a quarter at random, so that tickets which failed together
      -- are not retried together.
      floor(least(q.max_retry_delay_ms, q.retry_delay_ms * 2 ^ least(attempt - 1, 32) * (1 + random() / 4))))
    where ticket_id = any(held) and retries[width_bucket(ticket_id, ids)]
      and attempt < (select max_attempts from ticketq.tickets where id = l.ticket_id)
    returning ticket_id, run_at, (select expires_at <= now is true from ticketq.tickets where id = l.ticket_id) as expired
  )
  select array_agg(ticket_id) filter (where run_at > now and not expired) as later,
    array_agg(ticket_id) filter (where run_at = now and not expired) as at_once, array_agg(ticket_id) filter (where expired) as expired
  into next from retried;

  perform ticketq.move_tickets(q, 'RETRIED', next.later, 'SCHEDULED');
  perform ticketq.move_tickets(q, 'RETRIED', next.at_once, 'WAITING');
  perform ticketq.move_tickets(q, 'CANCELLED', next.expired, 'CANCELLED', cancel_reason => 'EXPIRED');
  perform ticketq.move_tickets(q, 'FAILED', array(select ticket_id from ticketq.leases where ticket_id = any(held)), 'FAILED');
end $$;
