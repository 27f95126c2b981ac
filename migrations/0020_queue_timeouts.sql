alter table ticketq.queues add timeout_ms integer;  -- for tickets that have none of their own
