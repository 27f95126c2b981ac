-- The replicas that are alive. Each renews its row about once a second.
create table ticketq.replicas (
  id           uuid primary key,
  address      text not null,
  version      text not null,
  started_at   timestamptz not null default now(),
  lease_until  timestamptz not null,
  epoch        bigint not null default 0  -- the latest cache epoch that it has confirmed
);

-- A write to what replicas keep in memory raises its topic's epoch. A replica confirms their sum.
create table ticketq.epochs (
  topic  text primary key,
  value  bigint not null default 0
);
insert into ticketq.epochs (topic) values ('cache'), ('keys');

create table ticketq.cache_entries (
  key      text collate "C" primary key,
  value    json not null,
  version  bigint not null  -- the epoch of its write, so it never repeats
);

-- A revoked key keeps its row: a server that ever had a key never becomes open again.
create table ticketq.api_keys (
  id          uuid primary key default gen_random_uuid(),
  hash        text not null unique,  -- SHA-256; the secret is 256 random bits, so it needs no slow hash
  name        text not null,
  roles       text[] not null,
  queues      text[],                -- null: every queue
  created_at  timestamptz not null default now(),
  expires_at  timestamptz,
  revoked_at  timestamptz
);
