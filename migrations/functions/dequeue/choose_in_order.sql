-- The plain way to choose: take the first tickets in line that no other call has locked.
--
-- Rows are fetched one by one, because the answer may fill up first. A row that was locked and then left behind
-- would be hidden from other calls, and so be served out of order.
create or replace function ticketq.choose_in_order(
  q ticketq.queues, wanted integer, max_bytes integer,
  out ctids tid[], out ids bigint[], out run_ats timestamptz[], out attempts integer[], out bytes bigint
)
language plpgsql as $$
declare
  line refcursor := ticketq.lock_in_order(q.id, 0);
  next record;
begin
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
