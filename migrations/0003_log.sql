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
  trimmed   bigint not null default 0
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

-- What a change adds to `totals`.
create function ticketq.deltas(change ticketq.changes)
returns table (state ticketq.state, band smallint, tickets bigint)
language sql immutable as $$
  select side.state, part.band, side.sign * part.tickets
  from (values (change.source, -1), (change.target, 1)) side (state, sign)
  cross join lateral (
    select 0::smallint, change.size::bigint where side.state <> 'WAITING' or change.bands is null
    union all
    select b, count(*) from unnest(change.bands) b where side.state = 'WAITING' group by b
  ) part (band, tickets)
  where side.state is not null
$$;

-- Exact counts, as rows to be summed.
create view ticketq.counts as
  select queue_id, state, band, tickets from ticketq.totals
  union all
  select c.queue_id, d.state, d.band, d.tickets from ticketq.changes c, ticketq.deltas(c) d;

-- What the changes not yet positioned add to `group_totals`.
create view ticketq.group_deltas as
  select c.queue_id, c.id, g.name collate "C" as group_name, case when c.target = 'WAITING' then 1 else -1 end as waiting
  from ticketq.changes c, unnest(c.groups) g (name)
  where c.groups is not null and g.name is not null
    and 'WAITING' in (c.source, c.target) and c.source is distinct from c.target;
