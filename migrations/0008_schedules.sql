create table ticketq.schedules (
  name         text collate "C" primary key,
  queue        text not null,
  cron         text not null,
  timezone     text not null,
  ticket_name  text not null,
  priority     smallint not null,
  payload      json,
  key          text,
  group_name   text,
  next_run_at  timestamptz,  -- null: the expression has no further tick
  last_run_at  timestamptz
);
create index schedules_by_time on ticketq.schedules (next_run_at);
