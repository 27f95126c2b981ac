-- The places of those tickets of one band of a FAIR queue that have at most 100,000 ahead. It works out more and more
-- of the line, until it has found them all.
create or replace function ticketq.fair_positions(queue integer, band_number integer, ids bigint[])
returns table (ticket_id bigint, place bigint)
language plpgsql stable as $$
declare
  length integer;
  found_ids bigint[];
  places bigint[];
begin
  foreach length in array '{200, 1500, 12000, 100001}'::integer[] loop
    continue when length < cardinality(ids);
    select array_agg(l.ticket_id), array_agg(l.ordinality) into found_ids, places
    from ticketq.fair_line(queue, band_number, length) with ordinality l where l.ticket_id = any(ids);
    exit when cardinality(found_ids) = cardinality(ids);
  end loop;
  return query select unnest(found_ids), unnest(places);
end $$;
