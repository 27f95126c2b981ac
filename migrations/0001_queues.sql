create type ticketq.state as enum
  ('SCHEDULED', 'WAITING', 'CLAIMED', 'COMPLETED', 'DRAINED', 'FAILED', 'CANCELLED');

create type ticketq.ordering as enum ('PRIORITY', 'FIFO', 'AGING', 'DEADLINE', 'PAYLOAD');

-- A queue and its settings. The defaults here are the only copy.
create table ticketq.queues (
  id                  integer generated always as identity primary key,
  name                text collate "C" not null unique check (name ~ '^[A-Za-z0-9_.:-]+$' and length(name) <= 128),
  paused              boolean not null default false,
  ordering            ticketq.ordering not null default 'PRIORITY',
  aging_ms            integer not null default 60000,
  payload_path        text[],
  payload_descending  boolean not null default false,
  -- [{name, maxPriority, weight, slaMs}] by rising maxPriority. A band's number is its index.
  bands               jsonb not null default '[]',
  max_size            integer,
  reserve             jsonb,                            -- {size, maxPriority}
  lease_ms            integer not null default 300000,  -- long enough for a worker that never extends
  max_attempts        integer not null default 5,
  retry_delay_ms      integer not null default 1000,
  max_retry_delay_ms  integer not null default 3600000,
  retention_seconds   integer not null default 604800,  -- a weekend's results are still there on Monday
  concurrency         integer,
  group_concurrency   integer,
  rate_limit          jsonb                             -- {count, perMs}
);

-- What is left of a queue's rate limit. No row means a full bucket.
create table ticketq.rate_buckets (
  queue_id  integer primary key references ticketq.queues on delete cascade,
  tokens    double precision not null,
  at        timestamptz not null
);

-- Tickets made by cron.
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

-- Each entry of the configuration file as it was last applied, so that a restart undoes no later change.
create table ticketq.declarations (
  section  text not null,
  name     text not null,
  entry    text not null,
  primary key (section, name)
);
