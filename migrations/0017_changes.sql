alter table ticketq.changes
  add counter    text,  -- the counter that its size adds to, if its kind does not tell
  add suspended  boolean,  -- whether the tickets that enter or leave BLOCKED are suspended ones
  add run_times  real[],  -- in milliseconds, for attempts that ended; a single item if they all began together
  alter run_times set storage external;

drop index ticketq.changes_to_line;
create index changes_to_line on ticketq.changes (queue_id, id) where target = 'WAITING';
