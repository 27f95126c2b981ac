-- Under FAIR, the turn in which the ticket was served. It keeps that turn if it comes back.
alter table ticketq.leases add turn double precision;
