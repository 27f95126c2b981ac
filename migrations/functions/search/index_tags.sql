create or replace function ticketq.index_tags(ids bigint[]) returns void
language plpgsql as $$
begin
  insert into ticketq.ticket_tags (ticket_id, tag) select distinct id, unnest(tags) from ticketq.tickets where id = any(ids);
end $$;
