-- A group's own settings. Where one is null, the queue's applies.
create table ticketq.group_settings (
  queue_id      integer not null references ticketq.queues on delete cascade,
  group_name    text collate "C" not null,
  weight        integer,
  concurrency   integer,
  rate_limit    jsonb,
  max_size      integer,
  paused        boolean,
  paused_until  timestamptz,
  primary key (queue_id, group_name)
);
-- These rows hold nothing but a pause, and are deleted when it has ended.
create index group_settings_by_pause on ticketq.group_settings (paused_until)
  where paused_until is not null and num_nonnulls(weight, concurrency, rate_limit, max_size, paused) = 0;

-- The tables below have rows only for queues that are served by group. In those, tickets without a group form the
-- group with the empty name, which `waiting` has too.

-- A row for each group and band that has waiting tickets. refresh_groups keeps it up to date.
create table ticketq.group_heads (
  -- The key of the ticket that the group would be served next. `turn` is zero unless the ordering is FAIR.
  rank        double precision not null,
  turn        double precision not null,
  ticket_id   bigint not null,
  -- When time alone will change its room, as the end of a pause does.
  recheck_at  timestamptz,
  generation  bigint not null,
  queue_id    integer not null,
  -- How many of its tickets may be claimed, and drained. The largest integer stands for no limit.
  claim_room  integer not null,
  drain_room  integer not null,
  -- Under FAIR, how far apart its turns are.
  stride      integer not null,
  band        smallint not null,
  group_name  text collate "C" not null,
  -- Under FAIR, its next turn at its first ticket's rank, and at each later rank where it had begun to wait.
  ranks       double precision[],
  next_turns  double precision[],
  primary key (group_name, queue_id, generation, band)
) with (vacuum_truncate = false);
create index group_heads_in_order on ticketq.group_heads (queue_id, generation, band, rank, turn, ticket_id) where claim_room > 0;
create index group_heads_held on ticketq.group_heads (queue_id, generation, band, drain_room) where claim_room = 0;
create index group_heads_by_time on ticketq.group_heads (queue_id, generation, recheck_at) where recheck_at is not null;

-- Groups whose rows in group_heads may be out of date. Writers only add to this, and so never wait for each other.
create table ticketq.group_changes (
  id          bigint not null default nextval('ticketq.changes_id_seq'),
  -- A key at or before that of any ticket that joined the line.
  first_rank  double precision not null default 'infinity',
  first_id    bigint not null default 9223372036854775807,
  queue_id    integer not null,
  groups      text[] not null,
  -- For tickets that were served under FAIR, each one's rank and the next turn of its group.
  ranks       double precision[],
  next_turns  double precision[],
  primary key (queue_id, id)
) with (vacuum_truncate = false);
alter table ticketq.group_changes alter groups set storage external;

-- Under FAIR, the latest turn that has been served at each rank.
create table ticketq.served_turns (
  rank        double precision not null,
  turn        double precision not null,
  generation  bigint not null,
  queue_id    integer not null references ticketq.queues on delete cascade,
  primary key (queue_id, generation, rank)
);

-- Under strictGroups, the tickets that hold up the later ones of their group: unfinished ones and dead letters.
create table ticketq.group_order (
  ticket_id   bigint not null,
  queue_id    integer not null,
  group_name  text collate "C" not null,
  primary key (group_name, queue_id, ticket_id)
) with (vacuum_truncate = false);

-- The leases of cancelled tickets whose workers may still be running them, where the next ticket must wait for that.
create table ticketq.cancelled_leases (
  ticket_id   bigint not null,
  nonce       bigint not null,
  expires_at  timestamptz not null,
  queue_id    integer not null references ticketq.queues on delete cascade,
  group_name  text collate "C",  -- the group that it holds up under strictGroups
  key         text collate "C",  -- the key whose successor it holds up
  primary key (ticket_id, nonce)
);
create index cancelled_leases_by_group on ticketq.cancelled_leases (group_name, queue_id) where group_name is not null;
create index cancelled_leases_by_key on ticketq.cancelled_leases (key, queue_id) where key is not null;
create index cancelled_leases_by_expiry on ticketq.cancelled_leases (queue_id, expires_at) where expires_at > '-infinity';
