-- Refuses new tickets unless their groups have room for them. `groups` has an item for each ticket.
create or replace function ticketq.check_group_sizes(q ticketq.queues, groups text[]) returns void
language plpgsql as $$
declare
  over record;
begin
  select g.name, g.added, s.max_size into over
  from (
    select name, sum(added) as added, sum(pending) as pending from (
      select unnest(groups) collate "C" as name, 1 as added, 0 as pending
      union all
      select group_name, 0, waiting + scheduled from ticketq.group_deltas where queue_id = q.id
    ) parts
    where name is not null group by name having sum(added) > 0
  ) g, ticketq.settings_of_group(q, g.name) s
  where s.max_size < g.added + g.pending
    + coalesce((select waiting + scheduled from ticketq.group_totals where (queue_id, group_name) = (q.id, g.name)), 0)
  order by g.added > s.max_size desc, g.name limit 1;
  if not found then return; end if;

  if over.added > over.max_size then
    perform ticketq.raise_error('BAD_USER_INPUT', 'TOO_LARGE', format(
      'inputs could never fit: group %s of queue %s has a maxSize of %s.', to_json(over.name), q.name, over.max_size), '["inputs"]');
  end if;
  perform ticketq.raise_error('QUEUE_FULL', 'GROUP_FULL',
    format('Group %s of queue %s is full: its maxSize is %s.', to_json(over.name), q.name, over.max_size));
end $$;
