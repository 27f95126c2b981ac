-- Takes up to `wanted` tickets out of the line, in the order of service. Claims and drains both start here.
-- Rows are fetched one by one, so none is locked (and so hidden from other callers) without being taken.
-- Bands take turns by smooth weighted round robin; the replica keeps their credits between calls.
create or replace function ticketq.dequeue(
  q ticketq.queues, wanted integer, max_bytes integer, claiming boolean, band_name text, inout credits integer[],
  out ids bigint[], out run_ats timestamptz[], out attempts integer[], out cut_short boolean, out retry_in_ms double precision
)
language plpgsql as $$
declare
  by_group boolean := claiming and q.group_concurrency is not null;
  weights integer[] := '{1}';  -- zero once a band has run out
  lines refcursor[];
  line refcursor;
  turn integer := 1;
  next record;
  places tid[];
  groups text[];
  bytes_so_far bigint := 0;
  size integer := 0;
begin
  if q.id is null then return; end if;
  if q.bands <> '[]' or band_name is not null then weights := ticketq.band_weights(q, band_name); end if;
  if q.bands = '[]' or band_name is not null then
    credits := null;
    turn := array_position(weights, 1);
  elsif credits[cardinality(weights) + 1:] is distinct from weights then
    -- Credits travel with the weights that earned them: under other weights they would starve a band.
    credits := array_fill(0, array[cardinality(weights)]) || weights;
  end if;
  if q.paused then return; end if;
  if q.rate_limit is not null or q.concurrency is not null then
    select * into wanted, retry_in_ms from ticketq.allowance(q, wanted, claiming);
  end if;

  while size < wanted and bytes_so_far <= max_bytes loop
    if credits is not null then
      turn := null;
      for band in 1 .. cardinality(weights) loop
        if weights[band] > 0 and (turn is null or credits[band] + weights[band] > credits[turn] + weights[turn]) then turn := band; end if;
      end loop;
      exit when turn is null;
      line := null;
    end if;

    if line is null then
      line := coalesce(lines[turn], ticketq.open_band(q, turn - 1, by_group));
      lines[turn] := line;
    end if;
    fetch line into next;
    if not found then
      exit when credits is null;
      weights[turn] := 0;
      continue;
    end if;

    if by_group and next.group_name is not null then
      if (select room from ticketq.group_room(q, next.group_name)) <= coalesce(cardinality(array_positions(groups, next.group_name)), 0) then
        update ticketq.waiting set parked = true where ctid = next.ctid;
        continue;
      end if;
      groups := groups || next.group_name;
    end if;

    size := size + 1;
    places[size] := next.ctid;
    ids[size] := next.ticket_id;
    run_ats[size] := next.run_at;
    attempts[size] := next.attempt;
    bytes_so_far := bytes_so_far + next.bytes;
    if credits is not null then
      for band in 1 .. cardinality(weights) loop
        credits[band] := credits[band] + weights[band];
        credits[turn] := credits[turn] - weights[band];
      end loop;
    end if;
  end loop;

  -- The line ran out before the rate limit did, so waiting for the limit would change nothing.
  if size < wanted then retry_in_ms := null; end if;
  if size = 0 then return; end if;
  cut_short := size < wanted and bytes_so_far > max_bytes;
  delete from ticketq.waiting where ctid = any(places);
end $$;
