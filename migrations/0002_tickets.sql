-- A ticket's body is written once. Its state is the table that holds its one narrow row: scheduled,
-- waiting, leases or outcomes. There are no foreign keys: each would cost a lookup for every ticket.
--
-- An index that ends in `where … > '-infinity'` covers every row. The clause hides it from lookups
-- that do not repeat it, which a plan made while the table was empty would otherwise send there.
-- `ticket_id + 0` does the reverse: a query that orders by it cannot settle for the primary key.

create sequence ticketq.ticket_ids maxvalue 281474976710655;  -- 48 bits: see ticket_uuid

create table ticketq.tickets (
  id            bigint primary key,         -- insertion order
  secret        bigint not null,            -- the random half of the UUID
  created_at    timestamptz not null,
  first_due_at  timestamptz not null,
  deadline      timestamptz,
  rank          double precision not null,  -- with band, the key of its row in `waiting`
  queue_id      integer not null,
  max_attempts  integer not null,
  bytes         integer not null,           -- of the payload
  priority      smallint not null,
  band          smallint not null,
  name          text not null,
  key           text collate "C",
  group_name    text collate "C",
  payload       json                        -- json keeps what jsonb refuses or rewrites
);
create index tickets_by_key on ticketq.tickets (queue_id, key) where key is not null;
create index tickets_by_group on ticketq.tickets (queue_id, group_name) where group_name is not null;

create table ticketq.scheduled (
  ticket_id  bigint primary key,
  run_at     timestamptz not null,
  queue_id   integer not null,
  attempt    integer not null
);
create index scheduled_by_time on ticketq.scheduled (queue_id, run_at, ticket_id) where run_at > '-infinity';

-- The line. Its primary key is the order of service.
create table ticketq.waiting (
  ticket_id   bigint not null,
  rank        double precision not null,
  run_at      timestamptz not null,
  queue_id    integer not null,
  attempt     integer not null,
  bytes       integer not null,
  band        smallint not null,
  parked      boolean,  -- held back by its group's limit; null unless the queue has such a limit
  group_name  text collate "C",
  primary key (queue_id, band, rank, ticket_id)
) with (vacuum_truncate = false);  -- truncating takes a lock that would stall every claim
create index waiting_by_age on ticketq.waiting (queue_id, band, run_at) where run_at > '-infinity';
create index waiting_by_group on ticketq.waiting (group_name, queue_id, band, rank, (ticket_id + 0))
  where group_name is not null;
create index waiting_unparked on ticketq.waiting (queue_id, band, rank, (ticket_id + 0)) where not parked;

create table ticketq.leases (
  ticket_id   bigint primary key,
  secret      bigint not null,
  nonce       bigint not null,  -- the fence: random, since release and requeue reuse attempt numbers
  run_at      timestamptz not null,
  expires_at  timestamptz not null,
  queue_id    integer not null,
  attempt     integer not null,
  lease_ms    integer not null,
  worker      text,
  key         text collate "C",
  group_name  text collate "C",
  progress    json
) with (vacuum_truncate = false);
create index leases_by_expiry on ticketq.leases (queue_id, expires_at) where expires_at > '-infinity';
create index leases_by_group on ticketq.leases (group_name, queue_id) where group_name is not null;

create type ticketq.lease_result as (ticket_id bigint, applied boolean, state ticketq.state, expires_at timestamptz);

create table ticketq.outcomes (
  ticket_id    bigint primary key,
  run_at       timestamptz not null,
  finished_at  timestamptz not null,
  nonce        bigint,  -- of the lease that completed it, so that a repeated completion is OK
  queue_id     integer not null,
  attempt      integer not null,
  state        ticketq.state not null check (state >= 'COMPLETED'),
  result       json,
  progress     json
);
create index outcomes_by_time on ticketq.outcomes (queue_id, state, finished_at, ticket_id)
  where finished_at > '-infinity';

create table ticketq.failures (
  ticket_id  bigint not null,
  id         bigint generated always as identity,
  at         timestamptz not null,
  attempt    integer not null,
  message    text not null,
  worker     text,
  primary key (ticket_id, id)
);

-- The keys of unfinished tickets.
create table ticketq.keys (
  queue_id   integer not null,
  key        text collate "C" not null,
  ticket_id  bigint not null,
  primary key (queue_id, key)
);

-- What a call with a requestId answered.
create table ticketq.requests (
  digest       text collate "C" primary key,  -- of the API key, queue, operation and requestId
  fingerprint  text not null,                 -- of the arguments
  ticket_ids   bigint[] not null,
  created_at   timestamptz not null default now()
);
create index requests_by_age on ticketq.requests (created_at);

-- Tickets made by create_ticket, from the call until its transaction commits. Never holds a committed row.
create table ticketq.arrivals (
  id            bigint primary key,
  secret        bigint not null,
  queue         text collate "C" not null,  -- sorts as the replicas sort queues, for one lock order
  name          text not null,
  priority      smallint not null,
  payload       json,
  key           text,
  group_name    text,
  delay_ms      integer,
  run_at        timestamptz,
  deadline      timestamptz,
  max_attempts  integer
);
create index arrivals_by_key on ticketq.arrivals (queue, key) where key is not null;
