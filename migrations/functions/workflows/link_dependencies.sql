-- Stores the dependencies of tickets that are about to be created, and gives the ids of those that cannot run yet.
create or replace function ticketq.link_dependencies(ids bigint[], edges ticketq.edge[], given_run_if_failed boolean[]) returns bigint[]
language plpgsql as $$
declare
  unmet bigint[];
begin
  with linked as (
    insert into ticketq.dependencies (ticket_id, dependency_id, place, status, run_if_failed)
    select ids[input], coalesce(dependency_id, ids[earlier_input]), ordinality,
      coalesce((select ticketq.status_for(state, tolerant) from ticketq.outcomes where ticket_id = e.dependency_id), 'PENDING'), tolerant
    from unnest(edges) with ordinality e, lateral (select given_run_if_failed[input] is true) r (tolerant)
    returning ticket_id, status
  )
  select array_agg(distinct ticket_id) into unmet from linked where status <> 'MET';
  return unmet;
end $$;
