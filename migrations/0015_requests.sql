-- For each of ticket_ids, whether that ticket already held the input's key. Null when none did.
alter table ticketq.requests add duplicates boolean[];
