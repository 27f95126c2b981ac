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
