-- Takes up to `wanted` tickets out of the line, in the order of service. Claims and drains both start here.
-- Rows are fetched one by one, so none is locked (and so hidden from other callers) without being taken.
create or replace function ticketq.take_from_line(
  q ticketq.queues, wanted integer, max_bytes integer,
  out taken ticketq.waiting[], out cut_short boolean
)
language plpgsql as $$
declare
  line refcursor;
  next record;
  places tid[] := '{}';
  bytes_so_far bigint := 0;
begin
  taken := '{}';
  cut_short := false;
  if q.id is null or q.paused then return; end if;

  open line no scroll for
    select w.ctid as place, w as ticket, w.bytes from ticketq.waiting w where queue_id = q.id and band = 0
    order by rank, ticket_id for update skip locked;

  for n in 1 .. wanted loop
    cut_short := bytes_so_far > max_bytes;
    exit when cut_short;
    fetch line into next;
    exit when not found;
    taken[n] := next.ticket;
    places[n] := next.place;
    bytes_so_far := bytes_so_far + next.bytes;
  end loop;

  delete from ticketq.waiting where ctid = any(places);
end $$;
