-- Applies a transaction's linked arrivals and completions. These lock rows of other tickets in no fixed order, and
-- nobody would try a user's commit again. So when a lock is not free soon, it lets go of them all and starts over.
create or replace function ticketq.admit_giving_way(first_id bigint) returns void
language plpgsql set lock_timeout = '200ms' as $$
declare
  deadline timestamptz := clock_timestamp() + interval '1 minute';
begin
  loop
    begin
      perform ticketq.apply_calls(first_id);
      return;
    exception when lock_not_available or deadlock_detected then
      if clock_timestamp() > deadline then raise; end if;
    end;
    perform pg_sleep(0.01 + random() * 0.04);
  end loop;
end $$;
