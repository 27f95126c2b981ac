-- Exact counts, as rows to be summed.
create or replace view ticketq.counts as
  select queue_id, state, band, tickets from ticketq.totals
  union all
  select c.queue_id, d.state, d.band, d.tickets from ticketq.changes c, ticketq.deltas(c) d;
