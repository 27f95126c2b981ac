-- Each band's weight. For a call that names a band, one for that band and zero for the others.
-- A queue without bands is one band.
create or replace function ticketq.band_weights(q ticketq.queues, band_name text) returns integer[]
language plpgsql as $$
declare
  weights integer[] := array(
    select case when band_name is null then (band -> 'weight')::integer else (band ->> 'name' = band_name)::integer end
    from jsonb_array_elements(q.bands) band);
begin
  if q.bands = '[]' and band_name is null then return '{1}'; end if;
  if 0 = all(weights) then
    perform ticketq.raise_error('BAD_USER_INPUT', 'INVALID_VALUE',
      format('band %s is not a band of queue %s.', band_name, q.name), '["band"]');
  end if;
  return weights;
end $$;
