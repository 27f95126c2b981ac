-- Completes the tickets that a transaction gave to complete_ticket, in calls with these ids. It fails unless every lease is current.
create or replace function ticketq.apply_completions(first_id bigint, last_id bigint) returns void
language plpgsql as $$
declare
  batch record;
begin
  for batch in
    with mine as (delete from ticketq.pending_completions where id between first_id and last_id returning *)
    select queue, array_agg(ticket_id order by ticket_id) as ids, array_agg(nonce order by ticket_id) as nonces,
      array_agg(result order by ticket_id) as results
    from mine group by queue order by queue
  loop
    -- The API lets a completion be repeated. Here that would repeat the transaction's other writes, so it is refused too.
    if (select count(*) from ticketq.complete_tickets(batch.queue, batch.ids, batch.nonces, batch.results)) > 0 then
      perform ticketq.refuse_lease('lease');
    end if;
    perform pg_notify('ticketq', 'sql queue ' || batch.queue);
  end loop;
end $$;
