-- What a bulk change tells its caller: how many tickets it changed, and the id and state of each that it was
-- given and left as it was. One that no longer exists has a null id.
create or replace function ticketq.bulk_result(given bigint[], changed bigint[]) returns json
language plpgsql as $$
begin
  return json_build_object('count', coalesce(cardinality(changed), 0), 'left', array(
    select json_build_object('insertionId', l.id, 'id', d.id, 'state', d.state)
    from (select unnest(given) except select unnest(changed) order by 1) l (id)
    left join lateral (select id, state from ticketq.ticket_rows where insertion_id = l.id offset 0) d on true));
end $$;
