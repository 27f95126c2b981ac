-- Tickets that wait for other tickets, or for a signal.
create table ticketq.blocked (
  ticket_id     bigint primary key,
  run_at        timestamptz not null,  -- once it is unblocked, it is due no sooner than this
  expires_at    timestamptz,
  started_at    timestamptz,
  wake_at       timestamptz,           -- a suspended ticket comes back at this time in any case
  queue_id      integer not null,
  attempt       integer not null,
  suspended     boolean not null,      -- whether its worker put it here, to wait for one of the following
  for_children  boolean,
  for_signals   text[],
  for_steps     integer[]              -- the places of steps that created children
);
create index blocked_by_wake_time on ticketq.blocked (queue_id, wake_at) where wake_at is not null;
create index blocked_by_queue on ticketq.blocked (queue_id, (ticket_id + 0)) where run_at > '-infinity';
create index blocked_by_expiry on ticketq.blocked (queue_id, expires_at) where expires_at is not null;

-- Of several, the greatest decides what becomes of the ticket that waits.
create type ticketq.dependency_status as enum ('MET', 'PENDING', 'BROKEN');

-- Whoever finishes or requeues a dependency updates its rows here. A row stays until its dependent is deleted.
create table ticketq.dependencies (
  ticket_id      bigint not null,
  dependency_id  bigint not null,
  place          integer not null,  -- rises in the order in which the ticket named its dependencies
  status         ticketq.dependency_status not null,
  run_if_failed  boolean not null,
  primary key (ticket_id, place)
);
create index dependencies_by_dependency on ticketq.dependencies (dependency_id, (ticket_id + 0));
create index dependencies_unmet on ticketq.dependencies (ticket_id, status) where status <> 'MET';

-- A row stays until its child is deleted.
create table ticketq.children (
  ticket_id   bigint primary key,
  parent_id   bigint not null,
  step_place  integer not null  -- of the parent's step that created it
);
create index children_by_parent on ticketq.children (parent_id, (ticket_id + 0));

-- A parent's children by state, as rows to be summed. Writers only add rows, and so never wait for each other.
create table ticketq.child_counts (
  parent_id   bigint not null,
  state       ticketq.state not null,
  step_place  integer,  -- null for finished states, which need not be told apart by step
  tickets     integer not null
) with (vacuum_truncate = false);
create index child_counts_by_parent on ticketq.child_counts (parent_id);

-- The values that a ticket's workers have saved, and the signals that it has been sent.
create table ticketq.steps (
  ticket_id       bigint not null,
  at              timestamptz not null,
  -- For a step that created children, the range of their ids. Both are zero if it created none.
  first_child_id  bigint,
  last_child_id   bigint,
  place           integer not null,
  bytes           integer not null,  -- about what it adds to an answer
  is_signal       boolean not null,
  name            text collate "C" not null,
  value           json,
  primary key (ticket_id, is_signal, name)
);

create type ticketq.workflow_change as enum (
  'PROGRESS',    -- something that the ticket may be waiting for has finished
  'DEPENDENCY',  -- a dependency has ended without completing, or has been requeued
  'ANCESTOR',    -- an ancestor has been cancelled, or requeued after that
  'PRIORITY'     -- a ticket that waits for it is more urgent than it is
);

-- Tickets that a change to another ticket may affect. A row commits with that change, and propagate_changes takes it.
create table ticketq.workflow_changes (
  ticket_id    bigint not null,
  ancestor_id  bigint,
  queue_id     integer not null,
  kind         ticketq.workflow_change not null,
  priority     smallint
) with (vacuum_truncate = false);
create index workflow_changes_by_queue on ticketq.workflow_changes (queue_id);
create index workflow_changes_by_kind on ticketq.workflow_changes (kind, queue_id) where kind <> 'PROGRESS';

-- One dependency that a create asks for. Inputs are numbered from 1.
create type ticketq.edge as (
  input            integer,
  earlier_input    integer,  -- for an item of dependsOnInputs
  list_index       integer,  -- for an item of dependsOn: where it is in that list, its id, and the insertion id within that
  dependency_uuid  uuid,
  dependency_id    bigint
);
