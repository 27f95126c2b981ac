-- For WAITING, the priorities that are in heavy use, and the first ticket of each: see scan_ranges.
alter table ticketq.totals
  add start_ranks  double precision[],
  add start_ids    bigint[];
