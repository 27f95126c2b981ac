alter table ticketq.leases
  add timeout_at  timestamptz,  -- when the attempt's time is up; no extension takes expires_at past it
  add started_at  timestamptz;  -- when the attempt began; the ticket keeps it in every later state
