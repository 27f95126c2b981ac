-- Admits a transaction's arrivals that have these ids. Neighbours that can share a statement do, and the order of the calls
-- is kept, so a ticket's dependencies exist before it does.
create or replace function ticketq.admit_in_order(first_id bigint, last_id bigint default 9223372036854775807) returns void
language plpgsql as $$
declare
  run record;
begin
  for run in
    with mine as (
      delete from ticketq.arrivals a where id between first_id and last_id
      returning id, a as arrival,
        case when depends_on is not null or parent_lease is not null then array[queue, parent_lease, parent_step] end as links
    ), marked as (
      select *, links is distinct from lag(links) over (order by id) as starts_run from mine
    ), numbered as (
      select *, count(*) filter (where starts_run) over (order by id) as number from marked
    )
    select array_agg(arrival order by id) as arrivals, count(links) > 0 as is_linked from numbered group by number order by number
  loop
    if run.is_linked then
      perform ticketq.admit_linked(run.arrivals);
    else
      perform ticketq.admit_plain(run.arrivals);
    end if;
  end loop;
end $$;
