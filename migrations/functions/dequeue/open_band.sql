-- A cursor over one band in the order of service. Each fetch locks a row, and passes over those that others hold.
create or replace function ticketq.open_band(q ticketq.queues, band_number integer, skip_parked boolean) returns refcursor
language plpgsql as $$
declare
  line refcursor;
begin
  if skip_parked then
    open line no scroll for
      select w.ctid, w.ticket_id, w.run_at, w.attempt, w.bytes, w.group_name from ticketq.waiting w
      where queue_id = q.id and band = band_number and not parked
      order by rank, ticket_id + 0 for update skip locked;
  else
    open line no scroll for
      select w.ctid, w.ticket_id, w.run_at, w.attempt, w.bytes, w.group_name from ticketq.waiting w
      where queue_id = q.id and band = band_number and (rank, ticket_id) >= (select * from ticketq.scan_start(q.id, band_number))
      order by rank, ticket_id for update of w skip locked;
  end if;
  return line;
end $$;
