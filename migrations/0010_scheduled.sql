alter table ticketq.scheduled
  add turn        double precision,  -- under FAIR, the turn that a retry keeps
  add expires_at  timestamptz,       -- a copy of the ticket's, so that the sweep need not look that up
  add started_at  timestamptz;

create index scheduled_by_expiry on ticketq.scheduled (queue_id, expires_at) where expires_at is not null;
