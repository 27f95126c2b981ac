alter table ticketq.arrivals add timeout_ms integer, add expires_at timestamptz, add ttl_ms integer;
