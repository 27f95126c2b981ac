-- A cursor over one band of a plain queue, in the order of service. Each fetch locks a row, and passes over those that
-- other calls hold. Each ordering is reduced to one number, `rank`, when a ticket is inserted. By default it is the priority.
create or replace function ticketq.lock_in_order(queue integer, band_number integer) returns refcursor
language plpgsql as $$
declare
  line refcursor;
  now timestamptz := clock_timestamp();
begin
  open line no scroll for
    select w.* from ticketq.scan_ranges(queue, band_number) r cross join lateral (
      select ctid, ticket_id, run_at, attempt, bytes from ticketq.waiting
      where queue_id = queue and band = band_number and (rank, ticket_id) >= (r.from_rank, r.from_id) and rank < r.before_rank
        and (expires_at > now) is not false
      order by rank, ticket_id
      for update skip locked
    ) w;
  return line;
end $$;
