-- Adds lines to the logs of tickets whose leases are locked, and keeps the latest 1,000 of each. `held` is sorted, and
-- `ids` has the ticket of each message.
create or replace function ticketq.append_logs(held bigint[], ids bigint[], messages text[]) returns void
language plpgsql as $$
declare
  logged bigint[] := array(select distinct id from unnest(ids) id where id = held[width_bucket(id, held)] order by id);
  last_lines bigint[] := array(select coalesce((select max(line) from ticketq.log_lines where ticket_id = id), 0) from unnest(logged) id);
  attempts integer[] := array(select attempt from ticketq.leases where ticket_id = any(logged) order by ticket_id);
  now timestamptz := ticketq.clock();
begin
  with added as (
    insert into ticketq.log_lines (ticket_id, line, at, attempt, message)
    select id, last_lines[width_bucket(id, logged)] + row_number() over (partition by id order by n), now,
      attempts[width_bucket(id, logged)], message
    from unnest(ids, messages) with ordinality m (id, message, n) where id = logged[width_bucket(id, logged)]
    returning ticket_id, line
  )
  -- Each new line takes the place of the one that is 1,000 before it.
  delete from ticketq.log_lines where ctid = any(array(
    select old.ctid from added, lateral (
      select ctid from ticketq.log_lines where (ticket_id, line) = (added.ticket_id, added.line - 1000) offset 0
    ) old
    where added.line > 1000));
end $$;
