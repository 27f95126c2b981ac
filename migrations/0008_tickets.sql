alter table ticketq.tickets
  add timeout_ms  integer,      -- the longest that one attempt may run; null means the queue's
  add expires_at  timestamptz,  -- it is not handed out from then on
  add tags        text[],
  add metadata    json,
  add step_bytes  integer;      -- of its steps and signals

-- The index of tags. Unlike a GIN index it gives a tag's tickets in order, and adding it reads no existing ticket.
create table ticketq.ticket_tags (
  ticket_id  bigint not null,
  tag        text collate "C" not null,
  primary key (tag, ticket_id)
);
