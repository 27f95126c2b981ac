-- When the attempt's time is up. No extension takes expires_at past it.
alter table ticketq.leases add timeout_at timestamptz;
