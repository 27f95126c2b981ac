alter table ticketq.outcomes
  add result_error    text,                   -- why a completed ticket has no result
  add cancel_reason   ticketq.cancel_reason,  -- why ticketq itself cancelled it; null if a caller asked for that
  add cancelled_by    bigint,                 -- for PARENT, the ancestor that was cancelled
  add started_at      timestamptz,
  add worker          text,                   -- who held it when it finished
  add failure_reason  text;                   -- of a dead letter, unless release 0.1 made it one

-- A state that is added to the enum later must not pass for a finished one. The rows already there meet this check.
alter table ticketq.outcomes
  drop constraint outcomes_state_check,
  add constraint outcomes_state_check check (state in ('COMPLETED', 'DRAINED', 'FAILED', 'CANCELLED')) not valid;
