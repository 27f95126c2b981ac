-- The places of those tickets of one band of a FAIR queue that are among the first so many. It works out each of these
-- lengths of the line in turn, until it has found them all.
create or replace function ticketq.fair_positions(queue integer, band_number integer, ids bigint[], lengths integer[])
returns table (ticket_id bigint, place bigint)
language plpgsql stable as $$
declare
  length integer;
  found_ids bigint[];
  places bigint[];
begin
  foreach length in array lengths loop
    select array_agg(l.ticket_id), array_agg(l.ordinality) into found_ids, places
    from ticketq.fair_line(queue, band_number, length) with ordinality l where l.ticket_id = ids[width_bucket(l.ticket_id, ids)];
    exit when cardinality(found_ids) = cardinality(ids);
  end loop;
  return query select unnest(found_ids), unnest(places);
end $$;
