alter table ticketq.schedules add timeout_ms integer, add ttl_ms integer, add tags text[], add metadata json;
