alter type ticketq.state add value 'BLOCKED' before 'SCHEDULED';
alter type ticketq.event_kind add value 'BLOCKED';
alter type ticketq.event_kind add value 'UNBLOCKED';
alter type ticketq.event_kind add value 'UPDATED';
alter type ticketq.event_kind add value 'RESCHEDULED';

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

-- `ticket_id` is the newest unfinished ticket with the key. If it is a successor, this is the one that it waits for.
alter table ticketq.keys add predecessor_id bigint;
