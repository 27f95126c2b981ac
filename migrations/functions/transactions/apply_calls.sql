-- Applies a transaction's creates and completions from this id on. Creates go first, since children need their parent's
-- lease. But a completion may free a key that a later create uses, and then the calls are applied in several rounds.
create or replace function ticketq.apply_calls(first_id bigint) returns void
language plpgsql as $$
declare
  last_keyed bigint := (select max(id) from ticketq.arrivals where id >= first_id and key is not null);
  next_round bigint;
  last_id bigint;
begin
  while first_id is not null loop
    next_round := (
      select min(id) from ticketq.arrivals
      where id > (select min(id) from ticketq.pending_completions where id >= first_id) and id <= last_keyed);
    last_id := coalesce(next_round - 1, 9223372036854775807);
    perform ticketq.admit_in_order(first_id, last_id);
    perform ticketq.apply_completions(first_id, last_id);
    first_id := next_round;
  end loop;
end $$;
