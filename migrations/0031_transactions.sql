alter table ticketq.arrivals
  add depends_on     uuid[],
  add run_if_failed  boolean,
  add parent_lease   text,
  add parent_step    text;

-- Calls of complete_ticket, until their transaction commits. Like `arrivals`, it never holds a committed row.
create table ticketq.pending_completions (
  id         bigint primary key,  -- from ticket_ids, which orders it among the transaction's arrivals
  ticket_id  bigint not null,
  nonce      bigint not null,
  queue      text collate "C" not null,
  result     json
);
create index pending_completions_by_ticket on ticketq.pending_completions (ticket_id);
create index arrivals_by_parent on ticketq.arrivals (parent_lease, parent_step) where parent_lease is not null;
