-- How many tickets of all bands are served before the one at this place of its band. The arrays have an item for each band,
-- and are null in a queue without bands. Round robin spreads a band's turns evenly: its nth comes at (n - 0.5) / weight.
create or replace function ticketq.tickets_ahead(place bigint, band integer, weights integer[], backlogs bigint[]) returns bigint
language plpgsql immutable as $$
declare
  ahead bigint := place - 1;
begin
  for other in 1 .. coalesce(cardinality(weights), 0) loop
    continue when other = band + 1;
    -- In a tie the more urgent band goes first.
    ahead := ahead + least(backlogs[other],
      ((2 * place - 1) * weights[other] + weights[band + 1] - (other > band + 1)::integer) / (2 * weights[band + 1]));
  end loop;
  return ahead;
end $$;
