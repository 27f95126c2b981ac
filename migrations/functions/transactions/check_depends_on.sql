-- Refuses at the call the dependencies that the commit would refuse.
create or replace function ticketq.check_depends_on(ids uuid[]) returns void
language plpgsql as $$
declare
  place integer;
begin
  perform ticketq.require_read_committed('depends_on');
  if cardinality(ids) > 10000 or array_ndims(ids) > 1 then
    perform ticketq.raise_error('BAD_USER_INPUT', 'TOO_LARGE', 'depends_on must be a list of at most 10000 items.', '["depends_on"]');
  end if;
  select n - 1 into place from unnest(ids) with ordinality d (id, n)
  where id = ticketq.uuid_in_transaction(ticketq.insertion_id_of(id)) is not true limit 1;
  if found then
    perform ticketq.raise_error('NOT_FOUND', 'TICKET_NOT_FOUND', format('depends_on[%s] is not the id of any ticket.', place),
      json_build_array('depends_on', place));
  end if;
end $$;
