-- Hands tickets out for good to several calls at once: call n gets the next limits[n] of them.
create or replace function ticketq.drain_tickets(
  queue text, limits integer[], max_bytes integer, band_name text, given_credits integer[], digests text[], fingerprints text[]
) returns table (tickets text, at timestamptz, cut_short boolean, credits integer[], retry_in_ms double precision)
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off
set plan_cache_mode = force_generic_plan
as $$
declare
  q ticketq.queues := ticketq.lock_queue(queue);
  wanted integer := (select sum(l) from unnest(limits) l);
  ids bigint[] := '{}';
  taken record;
  bodies record;
  remaining integer;
begin
  -- Under strictGroups a group gives one ticket at a time, so the drain goes on in rounds, up to a bound.
  for round in 1 .. case when q.strict_groups then 100 else 1 end loop
    taken := ticketq.dequeue(q, wanted - cardinality(ids), max_bytes - coalesce(octet_length(tickets), 0), false, band_name, given_credits);
    at := coalesce(at, ticketq.clock());
    cut_short := taken.cut_short or (q.strict_groups and taken.ids is not null);
    credits := taken.credits;
    retry_in_ms := taken.retry_in_ms;
    exit when taken.ids is null;

    bodies := ticketq.read_dequeued(q, taken.ids, taken.run_ats, taken.attempts, at);
    tickets := coalesce(left(tickets, -1) || ',' || right(bodies.tickets, -1), bodies.tickets);
    ids := ids || taken.ids;
    perform ticketq.finish_tickets(q, 'DRAINED', 'WAITING', 'DRAINED', at, taken.ids, bodies.secrets, taken.run_ats, taken.attempts,
      bodies.keys, bodies.groups, bands => bodies.bands, waited_ms => bodies.waited_ms);
    if q.rate_limit is not null or ticketq.limits_groups(q, 'rate_limit') then perform ticketq.record_grants(q, bodies.groups); end if;
    exit when cardinality(ids) = wanted or octet_length(tickets) > max_bytes;
  end loop;

  if ids <> '{}' then
    -- A call that got nothing may yet wait, so its request is not over.
    remaining := cardinality(ids);
    for n in 1 .. coalesce(cardinality(digests), 0) loop
      limits[n] := least(limits[n], remaining);
      remaining := remaining - limits[n];
      if limits[n] = 0 then digests[n] := null; end if;
    end loop;
    perform ticketq.remember_requests(digests, fingerprints, limits, ids);
  end if;
  return next;
end $$;
