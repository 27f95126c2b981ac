-- Under FAIR, the turn that a ticket has kept since it was last served. Null for one that waits for a new turn.
alter table ticketq.waiting add turn double precision;
