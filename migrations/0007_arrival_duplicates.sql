alter table ticketq.arrivals
  add holder_id bigint,          -- if set, the row adds no ticket, but may make this one more urgent
  alter priority drop not null;  -- null: none was given
