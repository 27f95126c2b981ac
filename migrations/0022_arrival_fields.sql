alter table ticketq.arrivals
  add timeout_ms    integer,
  add expires_at    timestamptz,
  add ttl_ms        integer,
  add on_duplicate  text,
  add max_delay_ms  integer,
  add tags          text[],
  add metadata      text;  -- JSON. As text it can be parsed along with the other columns even if it holds U+0000.
