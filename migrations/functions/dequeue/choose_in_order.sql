-- The plain way to choose: lock the first tickets in line, and pass over those that another call has locked.
-- Each ordering is reduced to one number, `rank`, when a ticket is inserted. By default it is the priority.
--
-- Rows are fetched one by one, because the answer may fill up first. A row that was locked and then left behind
-- would be hidden from other calls, and so be served out of order.
create or replace function ticketq.choose_in_order(
  q ticketq.queues, wanted integer, max_bytes integer,
  out ctids tid[], out ids bigint[], out run_ats timestamptz[], out attempts integer[], out bytes bigint
)
language plpgsql as $$
declare
  line refcursor;
  next record;
  now timestamptz := clock_timestamp();
begin
  open line no scroll for
    select w.* from ticketq.scan_ranges(q.id, 0) r cross join lateral (
      select ctid, ticket_id, run_at, attempt, waiting.bytes from ticketq.waiting
      where queue_id = q.id and band = 0 and (rank, ticket_id) >= (r.from_rank, r.from_id) and rank < r.before_rank
        and (expires_at > now) is not false
      order by rank, ticket_id
      for update skip locked
    ) w;

  bytes := 0;
  for n in 1 .. wanted loop
    fetch line into next;
    exit when not found;
    ctids[n] := next.ctid;
    ids[n] := next.ticket_id;
    run_ats[n] := next.run_at;
    attempts[n] := next.attempt;
    bytes := bytes + next.bytes;
    exit when bytes > max_bytes;
  end loop;
end $$;
