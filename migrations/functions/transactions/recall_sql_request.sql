-- Gives what an earlier call of create_ticket_batch with this digest answered, or no rows. A repeat that comes while
-- the first call's transaction is open waits for it.
create or replace function ticketq.recall_sql_request(given_digest text, given_fingerprint text) returns table (id uuid, duplicate boolean)
language plpgsql as $$
declare
  earlier ticketq.requests;
  insertion_id bigint;
begin
  perform ticketq.require_read_committed('request_id');
  perform pg_advisory_xact_lock(hashtextextended(given_digest, 7106));
  select * into earlier from ticketq.requests where digest = given_digest collate "C";
  if earlier.fingerprint <> given_fingerprint then
    perform ticketq.raise_error('CONFLICT', 'REQUEST_ID_REUSED', 'request_id was used before with other inputs.', '["request_id"]');
  end if;
  for insertion_id, duplicate in select * from unnest(earlier.ticket_ids, earlier.duplicates) loop
    id := ticketq.uuid_in_transaction(insertion_id);
    if id is null and insertion_id is not null then
      perform ticketq.raise_error('CONFLICT', 'TICKETS_GONE',
        'request_id was used before, and some of its tickets have since been deleted.', '["request_id"]');
    end if;
    return next;
  end loop;
end $$;
