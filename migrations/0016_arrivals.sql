alter table ticketq.arrivals
  alter priority drop not null,  -- null: none was given
  add holder_id      bigint,     -- if set, the row adds no ticket, but may make this one more urgent
  add timeout_ms     integer,
  add expires_at     timestamptz,
  add ttl_ms         integer,
  add on_duplicate   text,
  add max_delay_ms   integer,
  add tags           text[],
  add metadata       text,       -- JSON. As text it can be parsed along with the other columns even if it holds U+0000.
  add depends_on     uuid[],
  add run_if_failed  boolean,
  add parent_lease   text,
  add parent_step    text;

create index arrivals_by_parent on ticketq.arrivals (parent_lease, parent_step) where parent_lease is not null;

-- Calls of complete_ticket, until their transaction commits. Like `arrivals`, it never holds a committed row.
create table ticketq.pending_completions (
  id         bigint primary key,  -- from ticket_ids, which orders it among the transaction's arrivals
  ticket_id  bigint not null,
  nonce      bigint not null,
  queue      text collate "C" not null,
  result     json
);
create index pending_completions_by_ticket on ticketq.pending_completions (ticket_id);
