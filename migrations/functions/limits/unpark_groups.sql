-- Lets through as many of each group's first tickets, in every band, as the group has room for. The rest
-- stay parked, out of the claims' way, so one group's flood costs the others nothing. A ticket that was
-- let through and then overtaken is parked again when a claim meets it. The caller holds the limit lock.
create or replace function ticketq.unpark_groups(q ticketq.queues, groups text[]) returns void
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off
set plan_cache_mode = force_generic_plan
as $$
begin
  update ticketq.waiting set parked = false where ctid = any(array(
    select first.ctid
    from (select distinct name from unnest(groups) name where name is not null) g,
      generate_series(0, greatest(jsonb_array_length(q.bands) - 1, 0)) band_number,
      lateral (
        select ctid, parked from ticketq.waiting where group_name = g.name collate "C" and queue_id = q.id and band = band_number
        order by rank, ticket_id + 0 limit (select room from ticketq.group_room(q, g.name))
      ) first
    where first.parked));
end $$;
