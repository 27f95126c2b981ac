-- Locks a queue for a change to these columns of group_settings, and gives it. The first time that a group of the
-- queue sets one of them, the queue may have to be served differently, which takes its lock exclusively.
create or replace function ticketq.lock_for_group_settings(queue text, settings text[]) returns ticketq.queues
language plpgsql as $$
declare
  q ticketq.queues := ticketq.lock_queue(queue, create_missing => true);
  before ticketq.queues;
begin
  if not q.group_overrides @> settings then
    before := ticketq.lock_queue(queue, exclusive => true);
    update ticketq.queues set group_overrides = array(select unnest(group_overrides) union select unnest(settings) order by 1)
    where id = q.id returning * into q;
    perform ticketq.regroup(before, q, reordered => false);
  end if;
  -- This waits for the claims in progress, so none goes by the old settings once the caller has its answer.
  perform ticketq.lock_limits(q);
  return q;
end $$;
