-- Refuses new tickets of these priorities unless the queue's maxSize and reserve have room for them.
create or replace function ticketq.check_capacity(q ticketq.queues, priorities smallint[], one_call boolean) returns void
language plpgsql as $$
declare
  size integer := cardinality(priorities);
  routine integer := (select count(*) from unnest(priorities) p where p > (q.reserve -> 'maxPriority')::integer);
  routine_places integer := q.max_size - coalesce((q.reserve -> 'size')::integer, 0);
  present bigint := ticketq.count_tickets(q, 'BLOCKED', 'SCHEDULED', 'WAITING');
begin
  if size = 0 then return; end if;
  -- Suspended tickets take up no room. Leaving them out costs more, so that is done only when it could matter.
  if present + size > routine_places then
    select coalesce(sum(tickets), 0) into present from ticketq.counts
    where queue_id = q.id and (state in ('SCHEDULED', 'WAITING') or (state, band) = ('BLOCKED', 0));
  end if;
  if size > q.max_size or routine > routine_places then
    perform ticketq.raise_error('BAD_USER_INPUT', 'TOO_LARGE', format(
      'inputs could never fit: queue %s has a maxSize of %s, of which its reserve leaves %s to any priority.',
      q.name, q.max_size, routine_places), '["inputs"]');
  end if;
  -- If the tickets come from several calls, the check assumes their worst order. Calls that are refused together are
  -- then tried one by one.
  if present + size > q.max_size or (routine > 0 and present + (case when one_call then routine else size end) > routine_places) then
    -- The message gives no count, since the caller's key may be limited to some of the queue's groups.
    perform ticketq.raise_error('QUEUE_FULL', 'QUEUE_FULL', format('Queue %s is full: its maxSize is %s.', q.name, q.max_size));
  end if;
end $$;
