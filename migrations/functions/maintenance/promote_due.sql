-- Puts up to `batch` tickets whose time has come in line, and as many whose lease has lapsed. Gives how many.
create or replace function ticketq.promote_due(queue text, batch integer) returns integer
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := ticketq.try_lock_queue(queue);
  now timestamptz := ticketq.clock();
  due bigint[] := array(
    select ticket_id from ticketq.scheduled where queue_id = q.id and run_at > '-infinity' and run_at <= now
    order by run_at, ticket_id limit batch for update skip locked);
  lapsed bigint[] := array(select id from unnest(array(
    select ticket_id from ticketq.leases where queue_id = q.id and expires_at > '-infinity' and expires_at <= now
    order by expires_at limit batch for update skip locked)) id order by id);
  size integer[] := array[cardinality(lapsed)];
begin
  perform ticketq.move_tickets(q, 'DUE', due, 'WAITING');
  if lapsed <> '{}' then
    perform ticketq.end_attempts(q, lapsed, lapsed,
      array_fill('The lease lapsed before the ticket was settled.'::text, size), array_fill(true, size), array_fill(0, size));
  end if;
  return cardinality(due) + cardinality(lapsed);
end $$;
