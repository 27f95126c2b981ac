-- What record_move does for a queue that is served by group. It keeps the strict order, and notes the groups whose
-- first ticket or room may have changed. `groups` has an item for each ticket, or is null if none has a group.
create or replace function ticketq.record_group_move(
  q ticketq.queues, kind ticketq.event_kind, source ticketq.state, target ticketq.state, ids bigint[], groups text[],
  first_rank double precision, first_id bigint
) returns void
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
begin
  if q.strict_groups and groups is not null and ticketq.holds_up_group(source) <> ticketq.holds_up_group(target) then
    if ticketq.holds_up_group(target) then
      insert into ticketq.group_order (ticket_id, queue_id, group_name)
      select id, q.id, name from unnest(ids, groups) t (id, name) where name is not null;
    else
      delete from ticketq.group_order where ctid = any(array(
        select o.ctid from unnest(ids, groups) t (id, name) cross join lateral (
          select ctid from ticketq.group_order where (group_name, queue_id, ticket_id) = (t.name collate "C", q.id, t.id) offset 0
        ) o));
    end if;
  end if;

  if target = 'WAITING' then
    insert into ticketq.group_changes (queue_id, groups, first_rank, first_id)
    values (q.id, coalesce(array_replace(groups, null, ''), '{""}'), first_rank, first_id);
  elsif kind in ('CLAIMED', 'DRAINED') then
    null;  -- record_turns has noted these.
  elsif source = 'WAITING' or (kind is not null and groups is not null and ticketq.limits_groups(q, 'concurrency')) then
    insert into ticketq.group_changes (queue_id, groups) values (q.id, coalesce(array_replace(groups, null, ''), '{""}'));
  end if;
end $$;
