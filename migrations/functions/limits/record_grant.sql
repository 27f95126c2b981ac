-- Notes that a queue with a rate limit has just handed out tickets. Call it last, so that the time noted is later
-- than any that the caller is told. A window has about a hundred slots, which bounds the rows.
create or replace function ticketq.record_grant(q ticketq.queues, granted integer) returns void
language plpgsql as $$
declare
  per_ms integer := q.rate_limit -> 'perMs';
  slot interval := ceil(per_ms / 100.0) * interval '1 millisecond';
  now timestamptz := ticketq.clock();
  rounded_up timestamptz := now + interval '1 millisecond';
begin
  delete from ticketq.rate_grants where queue_id = q.id and slot_end <= now - per_ms * interval '1 millisecond';
  insert into ticketq.rate_grants as g values (q.id, date_bin(slot, rounded_up, 'epoch') + slot, rounded_up, granted)
  on conflict (queue_id, slot_end) do update
  set last_at = greatest(g.last_at, excluded.last_at), tickets = g.tickets + excluded.tickets;
end $$;
