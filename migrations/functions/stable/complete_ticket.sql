-- Completes a leased ticket inside the caller's own transaction, which fails if the lease is lost before it commits.
-- Until then it only notes the result, so the lease can be renewed meanwhile; admit_arrivals does the rest.
-- It runs with its owner's rights, and the lease is the caller's proof that the ticket is its own.
create or replace function ticketq.complete_ticket(lease text, result json default null) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  held record := ticketq.current_lease('lease', lease);
begin
  if json_typeof(result) = 'null' then result := null; end if;
  perform ticketq.check_json('result', result, 1048576);
  insert into ticketq.pending_completions values (nextval('ticketq.ticket_ids'), held.ticket_id, held.nonce, held.queue, result);
end $$;
