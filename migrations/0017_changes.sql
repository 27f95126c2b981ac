alter table ticketq.changes
  add counter    text,  -- the counter that its size adds to, if its kind does not tell
  add suspended  boolean,  -- whether the tickets that enter or leave BLOCKED are suspended ones
  add run_times  real[],  -- in milliseconds, for attempts that ended
  alter run_times set storage external;
