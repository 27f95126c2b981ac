-- The replicas that are alive. Each renews its row about once a second.
create table ticketq.replicas (
  id           uuid primary key,
  address      text not null,
  version      text not null,
  started_at   timestamptz not null default now(),
  lease_until  timestamptz not null,
  epoch        bigint not null default 0  -- the latest cache epoch that it has confirmed
);
