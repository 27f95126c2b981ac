-- The stack and causes of a failure.
alter table ticketq.failures add detail text;
