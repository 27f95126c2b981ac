-- A queue's rows in `changes`. It leaves out the ids of earlier generations, whose rows are all dead.
create or replace function ticketq.pending_changes(queue integer) returns setof ticketq.changes
language sql stable as $$
  select * from ticketq.changes where queue_id = queue and id > (select * from ticketq.generation_of(queue))
$$;
