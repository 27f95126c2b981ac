-- Puts a queue's dead rows out of the way of its claims, while an old snapshot keeps a vacuum from removing them.
-- The tables that each claim reads have few live rows. This empties those that are logs, and gives the live rows of the
-- others a new number. Statements ask for that number, so the index leads them past all that died before.
--
-- `due_position` is the position in the log at which the caller found this to be due. Null starts a generation in any case.
create or replace function ticketq.start_generation(queue text, due_position bigint default null) returns void
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '50ms'
as $$
declare
  -- Writers wait while rows are moved, so a queue with more than this many stays in its generation.
  most_rows constant integer := 5000;
  q ticketq.queues;
  previous ticketq.generations;
  next ticketq.generations;
  heads tid[];
  leased bigint[];
begin
  -- One replica does this at a time, and the others then find it done.
  if not pg_try_advisory_xact_lock(hashtextextended(queue, 7108)) then return; end if;
  select g.* into previous from ticketq.generations g join ticketq.queues on id = queue_id where name = queue collate "C";
  if previous.next_position > due_position then return; end if;
  previous.generation := coalesce(previous.generation, 0);
  previous.first_expiry := coalesce(previous.first_expiry, '-infinity');

  -- No writer is at work while this lock is held. It is short, so they wait for it: see lock_queue.
  perform pg_advisory_xact_lock(hashtextextended(queue, 7101));
  select * into q from ticketq.queues where name = queue collate "C";
  if not found then return; end if;
  perform ticketq.sequence_events(q.id);
  if ticketq.serves_by_group(q) then perform ticketq.refresh_groups(q); else delete from ticketq.group_changes where queue_id = q.id; end if;

  heads := array(
    select ctid from ticketq.group_heads where queue_id = q.id and generation = previous.generation and claim_room > 0
    union all select ctid from ticketq.group_heads where queue_id = q.id and generation = previous.generation and claim_room = 0
    limit most_rows + 1);
  leased := array(
    select ticket_id from ticketq.leases
    where queue_id = q.id and expires_at > '-infinity' and expires_at >= previous.first_expiry and group_name is not null limit most_rows + 1);

  next := previous;
  if cardinality(heads) + cardinality(leased) <= most_rows then
    next.generation := nextval('ticketq.changes_id_seq');
    update ticketq.group_heads set generation = next.generation where ctid = any(heads);
    update ticketq.served_turns set generation = next.generation where queue_id = q.id and generation = previous.generation;
    update ticketq.leases set generation = next.generation where ticket_id = any(leased);
  end if;
  -- An extension takes no lock on the queue, and may be shortening a lease at this moment. The margin allows for that.
  next.first_expiry := least(ticketq.clock() - interval '10 seconds', (
    select min(expires_at) from ticketq.leases where queue_id = q.id and expires_at > '-infinity' and expires_at >= previous.first_expiry));
  -- Waiting for ten events for each of those rows keeps this a small part of the queue's work.
  next.next_position := (select head from ticketq.logs where queue_id = q.id) + greatest(1000, 10 * (cardinality(heads) + cardinality(leased)));

  insert into ticketq.generations values (q.id, next.generation, next.first_expiry, next.next_position)
  on conflict (queue_id) do update
  set (generation, first_expiry, next_position) = (excluded.generation, excluded.first_expiry, excluded.next_position);
exception when lock_not_available then
  return;  -- A long call is at work on this queue. The next round tries again.
end $$;
