-- Changes the settings of groups. `changes` maps each group's name to the columns of group_settings that change, with
-- null for one that goes back to the queue's.
create or replace function ticketq.configure_groups(queue text, changes jsonb) returns void
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := ticketq.lock_for_group_settings(queue, array(
    select distinct jsonb_object_keys(jsonb_strip_nulls(change)) from jsonb_each(changes) c (name, change)));
  names text[] := array(select jsonb_object_keys(changes));
begin
  insert into ticketq.group_settings (queue_id, group_name, weight, concurrency, rate_limit, max_size, paused, paused_until)
  select q.id, name, s.weight, s.concurrency, s.rate_limit, s.max_size, s.paused, s.paused_until
  from jsonb_each(changes) c (name, change),
    jsonb_populate_record((select old from ticketq.group_settings old where (queue_id, group_name) = (q.id, name collate "C")), change) s
  on conflict (queue_id, group_name) do update set (weight, concurrency, rate_limit, max_size, paused, paused_until)
    = (excluded.weight, excluded.concurrency, excluded.rate_limit, excluded.max_size, excluded.paused, excluded.paused_until);

  delete from ticketq.group_settings
  where queue_id = q.id and group_name = any(names) and num_nonnulls(weight, concurrency, rate_limit, max_size, paused, paused_until) = 0;

  if ticketq.serves_by_group(q) then insert into ticketq.group_changes (queue_id, groups) values (q.id, names); end if;
end $$;
