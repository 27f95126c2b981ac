create type ticketq.cancel_reason as enum ('EXPIRED');

-- Why ticketq itself cancelled the ticket. Null for a cancel that a caller asked for, and in every other state.
alter table ticketq.outcomes add cancel_reason ticketq.cancel_reason;
