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
