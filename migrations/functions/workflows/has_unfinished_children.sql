create or replace function ticketq.has_unfinished_children(parent bigint) returns boolean
language plpgsql stable as $$
begin
  return (select sum(tickets) from ticketq.child_counts where parent_id = parent and not ticketq.is_finished(state)) > 0 is true;
end $$;
