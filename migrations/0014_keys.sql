-- `ticket_id` is the newest unfinished ticket with the key. If it is a successor, this is the one that it waits for.
alter table ticketq.keys add predecessor_id bigint;
