-- A group's SCHEDULED and BLOCKED tickets. They are counted only while the queue limits the size of groups,
-- and it is zero otherwise.
alter table ticketq.group_totals add scheduled bigint not null default 0;

-- With room left in each page, a count can be updated without touching the index.
alter table ticketq.group_totals set (fillfactor = 80);

alter table ticketq.minutes
  add retried  integer not null default 0,
  add drained  integer not null default 0;

-- What the metrics count for a queue. Like `totals`, it is added up from `changes`.
create table ticketq.counters (
  queue_id  integer not null references ticketq.queues on delete cascade,
  name      text not null,
  bucket    integer not null,  -- for run times, how many of the bounds in run_time_bounds are below them
  total     bigint not null,
  total_ms  double precision not null,
  primary key (queue_id, name, bucket)
);

-- An old snapshot keeps dead rows, and claims would have to step over them. A busy queue therefore starts a new
-- generation about once a second while there is one, and its statements look only at that. See start_generation.
-- A queue without a row here is in generation zero.
create table ticketq.generations (
  queue_id       integer primary key references ticketq.queues on delete cascade,
  generation     bigint not null,       -- drawn from the ids of `changes`, so every later change has a higher id
  first_expiry   timestamptz not null,  -- no lease lapses before this
  next_position  bigint not null        -- the next generation is due when the log has reached this
);

-- Every claim reads this table, so it is locked last.
-- For WAITING, the priorities that are in heavy use, and the first ticket of each: see scan_ranges.
alter table ticketq.totals
  add start_ranks  double precision[],
  add start_ids    bigint[];
