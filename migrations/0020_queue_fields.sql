alter table ticketq.queues
  add timeout_ms     integer,                         -- for tickets that have none of their own
  add has_workflows  boolean not null default false;  -- whether any of its tickets has ever been linked to another
