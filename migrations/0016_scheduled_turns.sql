-- Under FAIR, the turn that a retry keeps.
alter table ticketq.scheduled add turn double precision;
