-- Replaces the rows that count these parents' children by their sums.
create or replace function ticketq.add_up_child_counts(parent_ids bigint[]) returns void
language plpgsql as $$
begin
  with taken as (
    delete from ticketq.child_counts
    where ctid = any(array(select ctid from ticketq.child_counts where parent_id = any(parent_ids) for update skip locked))
    returning *
  )
  insert into ticketq.child_counts (parent_id, state, step_place, tickets)
  select parent_id, state, step_place, sum(tickets) from taken group by 1, 2, 3 having sum(tickets) <> 0;
end $$;
