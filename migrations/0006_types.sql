-- A new enum value can be used only after it has committed, so these come first.
alter type ticketq.ordering add value 'FAIR';
alter type ticketq.state add value 'BLOCKED' before 'SCHEDULED';
alter type ticketq.event_kind add value 'BLOCKED';
alter type ticketq.event_kind add value 'UNBLOCKED';
alter type ticketq.event_kind add value 'UPDATED';
alter type ticketq.event_kind add value 'RESCHEDULED';

create type ticketq.cancel_reason as enum ('EXPIRED', 'DEPENDENCY', 'PARENT');
