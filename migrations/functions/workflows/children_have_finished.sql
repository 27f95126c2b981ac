-- Whether all of a ticket's children have finished, or with `step_places`, all those of any one of these steps.
create or replace function ticketq.children_have_finished(parent bigint, step_places integer[]) returns boolean
language plpgsql stable as $$
declare
  unfinished integer[] := array(
    select step_place from ticketq.child_counts where parent_id = parent and step_place is not null group by 1 having sum(tickets) > 0);
begin
  return case when step_places is null then unfinished = '{}' else not unfinished @> step_places end;
end $$;
