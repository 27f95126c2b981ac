-- Call this before the tickets, or their tags, are gone.
create or replace function ticketq.unindex_tags(ids bigint[]) returns void
language plpgsql as $$
begin
  delete from ticketq.ticket_tags where ctid = any(array(
    select indexed.ctid from ticketq.tickets t, unnest(t.tags) own (tag), lateral (
      select ctid from ticketq.ticket_tags where (tag, ticket_id) = (own.tag collate "C", t.id) offset 0
    ) indexed
    where t.id = any(ids)));
end $$;
