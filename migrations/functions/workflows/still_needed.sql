-- Those of these finished tickets that must not be deleted yet. A ticket is needed while it, a dependent or its parent
-- may yet run: that is, while that one is unfinished, is a dead letter, or would be revived by requeueing a dead letter.
create or replace function ticketq.still_needed(ids bigint[]) returns bigint[]
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  needs record;
  -- These may be about to be revived.
  changing bigint[] := array(select ticket_id from ticketq.workflow_changes where kind in ('DEPENDENCY', 'ANCESTOR') order by 1);
  may_run bigint[];
begin
  select array_agg(id) as ids, array_agg(needed_by) as needed_by into needs from (
    select ticket_id, ticket_id from ticketq.outcomes where ticket_id = any(ids) and cancel_reason in ('DEPENDENCY', 'PARENT')
    union all select dependency_id, ticket_id from ticketq.dependencies where dependency_id = any(ids)
    union all select ticket_id, parent_id from ticketq.children where ticket_id = any(ids)
  ) links (id, needed_by);

  -- The first walk goes back from cancelled tickets to what cancelled them. The second goes forward from those that may run.
  with recursive causes (id) as (
    select unnest(needs.needed_by)
    union
    select d.dependency_id from causes c
    cross join lateral (select dependency_id from ticketq.dependencies where ticket_id = c.id and status = 'BROKEN' offset 0) d
    where exists (select from ticketq.outcomes where ticket_id = c.id and cancel_reason = 'DEPENDENCY' offset 0)
  ), alive (id) as (
    select id from causes c
    where id = changing[width_bucket(id, changing)] or (exists (select from ticketq.tickets t where t.id = c.id offset 0)
      and not exists (select from ticketq.outcomes where ticket_id = c.id and state <> 'FAILED' offset 0))
    union
    select d.ticket_id from alive a
    cross join lateral (select ticket_id, status from ticketq.dependencies where dependency_id = a.id offset 0) d
    where d.status = 'BROKEN' and exists (select from ticketq.outcomes where ticket_id = d.ticket_id and cancel_reason = 'DEPENDENCY' offset 0)
  )
  select array_agg(id order by id) into may_run from alive;

  return array(select distinct id from unnest(needs.ids, needs.needed_by) n (id, other) where other = may_run[width_bucket(other, may_run)]);
end $$;
