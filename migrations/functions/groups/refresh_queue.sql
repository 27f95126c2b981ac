-- Runs refresh_groups for a caller that is about to read group_heads, or for maintenance. It takes no lock if there is
-- nothing to do.
create or replace function ticketq.refresh_queue(queue text) returns void
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := (select queues from ticketq.queues where name = queue collate "C");
begin
  if not exists (select from ticketq.group_changes where queue_id = q.id and id > (select * from ticketq.generation_of(q.id))) then return; end if;
  q := ticketq.try_lock_queue(queue);
  if ticketq.serves_by_group(q) then
    perform ticketq.refresh_groups(q);
  else
    delete from ticketq.group_changes where queue_id = q.id;
  end if;
end $$;
