-- Puts finished tickets back in line with fresh attempts, leaving out those that have expired or whose key is in use.
-- One whose key belonged to a cancelled ticket that may still be running is BLOCKED until its worker lets go.
create or replace function ticketq.requeue_tickets(queue text, ids bigint[], states ticketq.state[]) returns json
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := ticketq.lock_queue(queue);
  locked bigint[] := ticketq.lock_tickets(q, ids, states);
  now timestamptz := ticketq.clock();
  held bigint[] := array(select id from ticketq.tickets where id = any(locked) and (expires_at > now) is not false order by id);
  holders bigint[] := ticketq.acquire_keys(q, held, array(select key from ticketq.tickets where id = any(held) order by id));
  still_running text[] := ticketq.keys_still_running(q, array(select key from ticketq.tickets where id = any(held) and key is not null));
  blocked bigint[];
begin
  held := array(select id from unnest(held, holders) h (id, holder) where id = holder);
  update ticketq.outcomes set attempt = 0, run_at = now where ticket_id = any(held);
  perform ticketq.rerank_tickets(q, held, keep_front => false);
  perform ticketq.move_tickets(q, 'REQUEUED', held, 'WAITING');

  blocked := array(select id from ticketq.tickets where id = any(held) and key = any(still_running));
  if blocked <> '{}' then perform ticketq.require_release('0.2.0', 'a requeued ticket that must wait for its worker'); end if;
  perform ticketq.move_tickets(q, 'BLOCKED', blocked, 'BLOCKED');
  return ticketq.bulk_result(ids, held);
end $$;
