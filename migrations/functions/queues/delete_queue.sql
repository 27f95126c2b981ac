-- Deletes a queue with its finished tickets and its log. Gives false when there is no such queue.
create or replace function ticketq.delete_queue(queue text) returns boolean
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := ticketq.lock_queue(queue, exclusive => true);
  finished bigint[];
begin
  if q.id is null then return false; end if;
  if ticketq.count_tickets(q, variadic ticketq.unfinished_states() || '{FAILED}') > 0 then
    perform ticketq.raise_error('CONFLICT', 'QUEUE_NOT_EMPTY',
      format('Queue %s has unfinished tickets or dead letters. Cancel or purge them first.', queue));
  end if;

  loop
    finished := array(select ticket_id from ticketq.outcomes where queue_id = q.id and finished_at > '-infinity' limit 50000);
    exit when finished = '{}';
    if q.has_workflows and ticketq.still_needed(finished) <> '{}' then
      perform ticketq.raise_error('CONFLICT', 'QUEUE_NOT_EMPTY', format(
        'Queue %s has tickets that an unfinished workflow or a dead letter in another queue needs. End those first.', queue));
    end if;
    perform ticketq.move_tickets(q, null, finished, null);
  end loop;

  -- This lock is taken last, because the task that numbers every queue's changes waits for it.
  perform from ticketq.logs where queue_id = q.id for update;
  delete from ticketq.changes where queue_id = q.id;
  delete from ticketq.group_changes where queue_id = q.id;
  delete from ticketq.group_heads where queue_id = q.id;
  delete from ticketq.events where queue_id = q.id;
  delete from ticketq.queues where id = q.id;
  return true;
end $$;
