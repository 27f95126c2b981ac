-- Every statement that moves tickets adds a row to `changes`. Once it has committed, position_changes
-- numbers it into `events` and folds it into the totals, so no writer ever updates a shared counter.

create type ticketq.event_kind as enum ('CREATED', 'DUE', 'CLAIMED', 'COMPLETED', 'DRAINED', 'RETRIED',
  'FAILED', 'RELEASED', 'CANCELLED', 'REQUEUED', 'REPRIORITIZED', 'PURGED');

create table ticketq.changes (
  id          bigint generated always as identity,
  at          timestamptz not null,
  waited_ms   double precision,    -- in all, for tickets served
  first_rank  double precision,    -- with first_id, no later than the key of any ticket that joined the line
  first_id    bigint,
  queue_id    integer not null,
  size        integer not null,
  kind        ticketq.event_kind,  -- null: it changes the counts and is no event
  source      ticketq.state,       -- null: the tickets are new
  target      ticketq.state,       -- null: they are deleted
  ticket_ids  bigint[],
  secrets     bigint[],
  bands       smallint[],          -- null: all in band 0
  groups      text[],              -- null: none has a group
  primary key (queue_id, id)
) with (vacuum_truncate = false);
create index changes_to_line on ticketq.changes (queue_id, first_rank, first_id) where target = 'WAITING';

create table ticketq.events (
  position    bigint not null,  -- of the last ticket; a queue's events are numbered 1, 2, 3, …
  at          timestamptz not null,
  queue_id    integer not null,
  kind        ticketq.event_kind not null,
  ticket_ids  bigint[] not null,
  secrets     bigint[] not null,
  primary key (queue_id, position)
);

-- Compressing these arrays would cost more than the rest of the statement.
alter table ticketq.changes alter ticket_ids set storage external, alter secrets set storage external;
alter table ticketq.events alter ticket_ids set storage external, alter secrets set storage external;
alter table ticketq.requests alter ticket_ids set storage external;

-- Events in (trimmed, head] can be read.
create table ticketq.logs (
  queue_id  integer primary key references ticketq.queues on delete cascade,
  head      bigint not null default 0,
  trimmed   bigint not null default 0,
  trimmed_by_kind  jsonb not null default '{}'  -- the position of the last event of each kind that is gone
);

create table ticketq.totals (
  queue_id  integer not null references ticketq.queues on delete cascade,
  state     ticketq.state not null,
  band      smallint not null,  -- 0 for every state but WAITING
  tickets   bigint not null,
  -- For WAITING, the key of the band's first ticket when these were last added up: see line_start.
  floor_rank  double precision not null,
  floor_id    bigint not null,
  primary key (queue_id, state, band)
);

create table ticketq.group_totals (
  queue_id    integer not null references ticketq.queues on delete cascade,
  group_name  text collate "C" not null,
  waiting     bigint not null,
  primary key (queue_id, group_name)
);

create table ticketq.minutes (
  queue_id   integer not null references ticketq.queues on delete cascade,
  at         timestamptz not null,
  band       smallint not null,
  created    integer not null,
  served     integer not null,
  completed  integer not null,
  failed     integer not null,
  waited_ms  double precision not null,
  primary key (queue_id, at, band)
);
