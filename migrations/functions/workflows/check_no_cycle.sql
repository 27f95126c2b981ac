-- Refuses children that would wait for their own parent. `groups` has an item for each child.
create or replace function ticketq.check_no_cycle(q ticketq.queues, parent bigint, groups text[], edges ticketq.edge[]) returns void
language plpgsql as $$
declare
  waiting bigint[] := ticketq.waiting_for(parent);
  edge ticketq.edge;
  input integer;
begin
  select * into edge from unnest(edges) where dependency_id = waiting[width_bucket(dependency_id, waiting)] limit 1;
  if found then
    perform ticketq.refuse_edge(edge, 'BAD_USER_INPUT', 'CYCLE', 'is an ancestor of this child, or waits for one, so the child could never run');
  end if;

  if not q.strict_groups then return; end if;
  select min(n) - 1 into input from (select name, min(n) as n from unnest(groups) with ordinality g (name, n) group by name) used
  where exists (
    select from ticketq.group_order
    where group_name = used.name collate "C" and queue_id = q.id and ticket_id = waiting[width_bucket(ticket_id, waiting)] offset 0);
  if input is not null then
    perform ticketq.raise_error('BAD_USER_INPUT', 'CYCLE', format(
      'inputs[%s].group would put this child behind a ticket that waits for it, since queue %s has strictGroups. Give it another group or queue.',
      input, q.name), json_build_array('inputs', input, 'group'));
  end if;
end $$;
