create type ticketq.cancel_reason as enum ('EXPIRED', 'DEPENDENCY', 'PARENT');

alter table ticketq.outcomes
  add cancel_reason   ticketq.cancel_reason,  -- why ticketq itself cancelled it; null if a caller asked for that
  add cancelled_by    bigint,                 -- for PARENT, the ancestor that was cancelled
  add started_at      timestamptz,
  add worker          text,                   -- who held it when it finished
  add failure_reason  text;                   -- of a dead letter, unless release 0.1 made it one
