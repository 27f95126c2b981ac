-- A state that is added to the enum later must not pass for a finished one. The rows already there meet this check.
alter table ticketq.outcomes
  drop constraint outcomes_state_check,
  add constraint outcomes_state_check check (state in ('COMPLETED', 'DRAINED', 'FAILED', 'CANCELLED')) not valid;
