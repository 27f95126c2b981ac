-- A key at or before every ticket in one band of the line. Scans start here, past the dead index entries that served
-- tickets leave until a vacuum, or for as long as an old snapshot stays open. No ticket is missed: either
-- sequence_events saw it when it last stored the start, or its row is still in `changes` and counts here.
create or replace function ticketq.scan_start(queue integer, band_number integer)
returns table (rank double precision, ticket_id bigint)
language sql stable as $$
  select * from (
    select floor_rank, floor_id from ticketq.totals where (queue_id, state, band) = (queue, 'WAITING', band_number)
    union all
    (select first_rank, first_id from ticketq.changes where queue_id = queue and target = 'WAITING' order by first_rank, first_id limit 1)
  ) candidates
  order by 1, 2 limit 1
$$;
