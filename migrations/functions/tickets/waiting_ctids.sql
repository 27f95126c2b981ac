-- Where these tickets' rows are in `waiting`, which has no index by ticket: a body holds its row's key.
create or replace function ticketq.waiting_ctids(ids bigint[]) returns tid[]
language plpgsql stable as $$
begin
  return array(
    select w.ctid from ticketq.tickets t cross join lateral (
      select ctid from ticketq.waiting where (queue_id, band, rank, ticket_id) = (t.queue_id, t.band, t.rank, t.id) offset 0
    ) w
    where t.id = any(ids));
end $$;
