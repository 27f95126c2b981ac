-- Deletes the links that belong to tickets which have just been deleted.
create or replace function ticketq.unlink_tickets(ids bigint[]) returns void
language plpgsql as $$
declare
  parents bigint[];
begin
  delete from ticketq.dependencies where ticket_id = any(ids);
  with unlinked as (delete from ticketq.children where ticket_id = any(ids) returning parent_id)
  select array_agg(distinct parent_id) into parents from unlinked;
  -- A child that moved while its parent was being deleted may have left a count behind.
  parents := array(select parent from unnest(parents) parent where not exists (select from ticketq.tickets where id = parent offset 0));
  delete from ticketq.child_counts where parent_id = any(ids || parents);
end $$;
