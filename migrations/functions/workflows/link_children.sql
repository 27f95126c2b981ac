-- Makes tickets that are about to be created the children of a locked parent, and stores their ids as one of its steps.
create or replace function ticketq.link_children(parent bigint, step text, ids bigint[], secrets bigint[]) returns void
language plpgsql as $$
begin
  if cardinality(ids) + (select coalesce(sum(tickets), 0) from ticketq.child_counts where parent_id = parent) > 100000 then
    perform ticketq.raise_error('BAD_USER_INPUT', 'TOO_LARGE', 'inputs would give the parent over 100000 children.', '["inputs"]');
  end if;
  perform ticketq.store_steps(parent, false, array[step],
    array[to_json(array(select ticketq.ticket_uuid(id, secret) from unnest(ids, secrets) c (id, secret)))], '["parent", "step"]');
  with marked as (
    update ticketq.steps set first_child_id = coalesce(ids[1], 0), last_child_id = coalesce(ids[cardinality(ids)], 0)
    where (ticket_id, is_signal, name) = (parent, false, step collate "C") returning place
  )
  insert into ticketq.children (ticket_id, parent_id, step_place) select unnest(ids), parent, place from marked;
end $$;
