-- Why a completed ticket has no result.
alter table ticketq.outcomes add result_error text;
