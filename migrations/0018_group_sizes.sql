-- A group's SCHEDULED and BLOCKED tickets. They are counted only while the queue limits the size of groups,
-- and it is zero otherwise.
alter table ticketq.group_totals add scheduled bigint not null default 0;

-- With room left in each page, a count can be updated without touching the index.
alter table ticketq.group_totals set (fillfactor = 80);
