-- Locks the state rows of the tickets that hold these keys and are about to be replaced or made more urgent.
-- Whoever finishes a ticket locks its state row and then its key, so a create must do the same, or the two would deadlock.
create or replace function ticketq.lock_holders(
  q ticketq.queues, keys text[], priorities smallint[], due_ats timestamptz[], replacing boolean[]
) returns void
language plpgsql as $$
declare
  holder_ids bigint[] := array(
    select (select ticket_id from ticketq.keys where queue_id = q.id and key = wanted collate "C") from unnest(keys) wanted);
begin
  if array_remove(holder_ids, null) = '{}' then return; end if;
  perform ticketq.lock_tickets(q,
    (ticketq.more_urgent(holder_ids, priorities, due_ats)).ids || array(select id from unnest(holder_ids, replacing) h (id, replaces) where replaces),
    ticketq.unfinished_states());
end $$;
