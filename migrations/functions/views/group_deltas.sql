-- What the rows still in `changes` add to `group_totals`.
create or replace view ticketq.group_deltas as
  select c.queue_id, c.id, g.name collate "C" as group_name, case when c.target = 'WAITING' then 1 else -1 end as waiting
  from ticketq.changes c, unnest(c.groups) g (name)
  where c.groups is not null and g.name is not null
    and 'WAITING' in (c.source, c.target) and c.source is distinct from c.target;
