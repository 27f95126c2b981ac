-- What the rows still in `changes` add to `group_totals`.
create or replace view ticketq.group_deltas as
  select q.id as queue_id, c.id, g.name collate "C" as group_name,
    (c.target = 'WAITING' is true)::integer - (c.source = 'WAITING' is true)::integer as waiting,
    (c.target = 'SCHEDULED' is true)::integer - (c.source = 'SCHEDULED' is true)::integer
      + ((c.target = 'BLOCKED' is true)::integer - (c.source = 'BLOCKED' is true)::integer) * (c.suspended is not true)::integer as scheduled
  from ticketq.queues q, lateral (select * from ticketq.pending_changes(q.id) offset 0) c, unnest(c.groups) g (name)
  where c.groups is not null and g.name is not null and array[c.source, c.target] && '{WAITING, SCHEDULED, BLOCKED}';
