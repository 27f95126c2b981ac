-- Puts a queue's dead rows out of the way of its claims, while an old snapshot keeps a vacuum from removing them.
-- The tables that each claim reads have few live rows. This empties those that are logs, and gives the live rows of the
-- others a new number. Statements ask for that number, so the index leads them past all that died before.
create or replace function ticketq.start_generation(queue text) returns void
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '50ms'
as $$
declare
  q ticketq.queues;
  old_generation bigint;
  new_generation bigint;
  leases_from timestamptz;
  moved bigint;
begin
  -- No writer is at work while this lock is held. It is short, so they wait for it: see lock_queue.
  perform pg_advisory_xact_lock(hashtextextended(queue, 7101));
  select * into q from ticketq.queues where name = queue collate "C";
  if not found then return; end if;
  perform ticketq.sequence_events(q.id);
  perform ticketq.refresh_queue(queue);

  old_generation := (select * from ticketq.generation_of(q.id));
  new_generation := nextval('ticketq.changes_id_seq');
  leases_from := coalesce((select first_expiry from ticketq.generations where queue_id = q.id), '-infinity');
  with heads as (
    update ticketq.group_heads set generation = new_generation
    where ctid = any(array(
      select ctid from ticketq.group_heads where queue_id = q.id and generation = old_generation and claim_room > 0
      union all select ctid from ticketq.group_heads where queue_id = q.id and generation = old_generation and claim_room = 0))
    returning 1
  ), turns as (
    update ticketq.served_turns set generation = new_generation where queue_id = q.id and generation = old_generation returning 1
  ), leases as (
    update ticketq.leases set generation = new_generation
    where queue_id = q.id and expires_at > '-infinity' and expires_at >= leases_from and group_name is not null
    returning 1
  )
  select count(*) into moved from (table heads union all table turns union all table leases) all_moved;

  -- Waiting for ten events for each row that was moved keeps this a small part of the queue's work.
  insert into ticketq.generations (queue_id, generation, first_expiry, next_position)
  select q.id, new_generation, least(ticketq.clock(), (
      select min(expires_at) from ticketq.leases where queue_id = q.id and expires_at > '-infinity' and expires_at >= leases_from)),
    head + greatest(1000, 10 * moved)
  from ticketq.logs where queue_id = q.id
  on conflict (queue_id) do update
  set (generation, first_expiry, next_position) = (excluded.generation, excluded.first_expiry, excluded.next_position);
exception when lock_not_available then
  return;  -- A long call is at work on this queue. The next round tries again.
end $$;
