-- This file and the next ones each alter one busy table. A migration that held one lock while it waited for another
-- would stall the replicas that are running.
alter table ticketq.queues
  add paused_until      timestamptz,
  add group_rate_limit  jsonb,                           -- {count, perMs}
  add group_max_size    integer,
  add strict_groups     boolean not null default false,
  add group_overrides   text[] not null default '{}',    -- the columns of group_settings that its groups may have set
  add timeout_ms        integer,                         -- for tickets that have none of their own
  add has_workflows     boolean not null default false;  -- whether any of its tickets has ever been linked to another
