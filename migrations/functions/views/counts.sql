-- Exact counts, as rows to be summed.
create or replace view ticketq.counts as
  select queue_id, state, band, tickets from ticketq.totals
  union all
  select q.id, d.state, d.band, d.tickets
  from ticketq.queues q, lateral (select d.* from ticketq.pending_changes(q.id) c, ticketq.deltas(c) d offset 0) d;
