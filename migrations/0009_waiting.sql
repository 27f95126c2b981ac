alter table ticketq.waiting
  add turn        double precision,  -- under FAIR, the turn that it has kept since it was last served; null if it needs a new one
  add expires_at  timestamptz,       -- a copy of the ticket's, so that claims and the sweep need not look that up
  add started_at  timestamptz;

create index waiting_by_expiry on ticketq.waiting (queue_id, expires_at) where expires_at is not null;
