-- The latest lines that workers have logged for each ticket, numbered from 1.
create table ticketq.log_lines (
  ticket_id  bigint not null,
  line       bigint not null,
  at         timestamptz not null,
  attempt    integer not null,
  message    text not null,
  primary key (ticket_id, line)
);

-- When each named worker last asked for tickets. It goes by the queue's name, since a worker may come before its queue.
create table ticketq.workers (
  queue         text collate "C" not null,
  name          text collate "C" not null,
  last_seen_at  timestamptz not null,
  primary key (queue, name)
);
create index workers_by_age on ticketq.workers (last_seen_at);

-- What the metrics count for a queue. Like `totals`, it is added up from `changes`.
create table ticketq.counters (
  queue_id  integer not null references ticketq.queues on delete cascade,
  name      text not null,
  bucket    integer not null,  -- for run times, how many of the bounds in run_time_bounds are below them
  total     bigint not null,
  total_ms  double precision not null,
  primary key (queue_id, name, bucket)
);

alter table ticketq.changes
  add counter    text,  -- the counter that its size adds to, if its kind does not tell
  add suspended  boolean,  -- whether the tickets that enter or leave BLOCKED are suspended ones
  add run_times  real[],  -- in milliseconds, for attempts that ended
  alter run_times set storage external;
