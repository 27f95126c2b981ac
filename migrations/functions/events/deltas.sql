-- What a change adds to `totals`.
create or replace function ticketq.deltas(change ticketq.changes)
returns table (state ticketq.state, band smallint, tickets bigint)
language sql immutable as $$
  select side.state, part.band, side.sign * part.tickets
  from (values (change.source, -1), (change.target, 1)) side (state, sign)
  cross join lateral (
    select 0::smallint, change.size::bigint where side.state <> 'WAITING' or change.bands is null
    union all
    select b, count(*) from unnest(change.bands) b where side.state = 'WAITING' group by b
  ) part (band, tickets)
  where side.state is not null
$$;
