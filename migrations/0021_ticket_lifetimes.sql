alter table ticketq.tickets
  add timeout_ms  integer,      -- the longest that one attempt may run; null means the queue's
  add expires_at  timestamptz;  -- it is not handed out from then on
