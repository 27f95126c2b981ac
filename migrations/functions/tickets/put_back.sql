-- Gives locked, finished tickets fresh attempts, and gives their ids. It leaves out those that have expired, whose key
-- is in use, or that have a broken dependency. With `keep_delays`, one that was not due yet keeps its time.
-- One that has something to wait for is BLOCKED, as when its key belonged to a cancelled ticket that may still be running.
create or replace function ticketq.put_back(q ticketq.queues, locked bigint[], keep_delays boolean) returns bigint[]
language plpgsql as $$
declare
  now timestamptz := ticketq.clock();
  held bigint[] := array(
    select id from ticketq.tickets
    where id = any(locked) and (expires_at > now) is not false and not (q.has_workflows and ticketq.status_of_dependencies(id) = 'BROKEN')
    order by id);
  holders bigint[] := ticketq.acquire_keys(q, held, array(select key from ticketq.tickets where id = any(held) order by id));
  still_running text[] := ticketq.keys_still_running(q, array(select key from ticketq.tickets where id = any(held) and key is not null));
  delayed bigint[];
  unsettled bigint[];
  blocked bigint[];
begin
  held := array(select id from unnest(held, holders) h (id, holder) where id = holder);
  with renewed as (
    update ticketq.outcomes set attempt = 0, run_at = greatest(now, case when keep_delays then run_at end) where ticket_id = any(held)
    returning ticket_id, run_at
  )
  select array_agg(ticket_id) into delayed from renewed where run_at > now;
  perform ticketq.rerank_tickets(q, held, keep_front => false);
  perform ticketq.move_tickets(q, 'REQUEUED', delayed, 'SCHEDULED');
  perform ticketq.move_tickets(q, 'REQUEUED', array(select unnest(held) except select unnest(delayed)), 'WAITING');

  if q.has_workflows then
    perform ticketq.pass_on_priorities(held, to_children => false);
    if exists (select from ticketq.children where parent_id = any(held)) then unsettled := ticketq.unsettled_parents(); end if;
  end if;
  blocked := array(
    select id from ticketq.tickets where id = any(held) and (key = any(still_running)
      or (q.has_workflows and (id = unsettled[width_bucket(id, unsettled)] or ticketq.status_of_dependencies(id) <> 'MET'))));
  if blocked <> '{}' then perform ticketq.require_release('0.2.0', 'a requeued ticket that must wait for its worker'); end if;
  perform ticketq.move_tickets(q, 'BLOCKED', blocked, 'BLOCKED');
  return held;
end $$;
