-- Finds these tickets' rows in `waiting`. It has no index by ticket id, so the primary key is rebuilt from each
-- ticket's band and rank.
create or replace function ticketq.waiting_ctids(ids bigint[]) returns tid[]
language plpgsql stable as $$
begin
  return array(
    select w.ctid from ticketq.tickets t cross join lateral (
      select ctid from ticketq.waiting where (queue_id, band, rank, ticket_id) = (t.queue_id, t.band, t.rank, t.id) offset 0
    ) w
    where t.id = any(ids));
end $$;
