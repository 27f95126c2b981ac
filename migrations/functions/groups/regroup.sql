-- Builds what a queue's new settings need of the group tables, and drops what they no longer need. The caller holds
-- the queue's lock exclusively. With `reordered`, every head is made afresh, and its group joins at the present turn.
create or replace function ticketq.regroup(before ticketq.queues, q ticketq.queues, reordered boolean) returns void
language plpgsql as $$
declare
  by_group boolean := ticketq.serves_by_group(q);
begin
  if q.ordering = 'FAIR' or q.strict_groups or num_nonnulls(q.group_rate_limit, q.group_max_size) > 0 or q.group_overrides <> '{}' then
    perform ticketq.require_release('0.2.0', 'FAIR, strictGroups or settings for groups');
  end if;

  if q.strict_groups <> before.strict_groups then
    delete from ticketq.group_order where queue_id = q.id;
    update ticketq.cancelled_leases set group_name = null where queue_id = q.id;
    insert into ticketq.group_order (ticket_id, queue_id, group_name)
    select id, q.id, group_name from (
      select ticket_id from ticketq.waiting where queue_id = q.id
      union all select ticket_id from ticketq.scheduled where queue_id = q.id and run_at > '-infinity'
      union all select ticket_id from ticketq.blocked where queue_id = q.id and run_at > '-infinity'
      union all select ticket_id from ticketq.leases where queue_id = q.id and expires_at > '-infinity'
      union all select ticket_id from ticketq.outcomes where queue_id = q.id and state = 'FAILED' and finished_at > '-infinity'
    ) s cross join lateral (select id, group_name from ticketq.tickets where id = s.ticket_id offset 0) t
    where q.strict_groups and group_name is not null;
  end if;

  if ticketq.limits_groups(q, 'max_size') <> ticketq.limits_groups(before, 'max_size') then
    perform ticketq.recount_scheduled(q);
  end if;

  if reordered or by_group <> ticketq.serves_by_group(before) then
    delete from ticketq.group_changes where queue_id = q.id;
    delete from ticketq.group_heads where queue_id = q.id;
    -- label_ungrouped has done most of this beforehand, in short steps.
    if by_group then update ticketq.waiting set group_name = '' where queue_id = q.id and group_name is null; end if;
  elsif (q.strict_groups, q.group_concurrency, q.group_rate_limit)
    is not distinct from (before.strict_groups, before.group_concurrency, before.group_rate_limit)
  then
    return;
  end if;

  if by_group then
    insert into ticketq.group_changes (queue_id, first_rank, first_id, groups) values (q.id, '-infinity', 0, array(
      select '' union select group_name from ticketq.group_totals where queue_id = q.id
      union select group_name from ticketq.group_deltas where queue_id = q.id));
    perform ticketq.refresh_groups(q);
  end if;
end $$;
