-- What a change adds to `totals`. Suspended tickets are counted apart, as band 1 of BLOCKED.
create or replace function ticketq.deltas(change ticketq.changes)
returns table (state ticketq.state, band smallint, tickets bigint)
language sql immutable as $$
  select side.state, part.band, side.sign * part.tickets
  from (values (change.source, -1), (change.target, 1)) side (state, sign)
  cross join lateral (
    select (side.state = 'BLOCKED' and change.suspended is true)::integer::smallint, change.size::bigint
    where side.state <> 'WAITING' or change.bands is null
    union all
    select b, count(*) from unnest(change.bands) b where side.state = 'WAITING' group by b
  ) part (band, tickets)
  where side.state is not null
$$;
