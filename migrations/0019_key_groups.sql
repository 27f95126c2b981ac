-- Null means every group.
alter table ticketq.api_keys add groups text[];
