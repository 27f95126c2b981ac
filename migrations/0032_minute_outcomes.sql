alter table ticketq.minutes
  add retried  integer not null default 0,
  add drained  integer not null default 0;
