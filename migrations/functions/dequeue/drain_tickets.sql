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
  taken record := ticketq.dequeue(q, (select sum(l) from unnest(limits) l)::integer, max_bytes, false, band_name, given_credits);
  bodies record;
  remaining integer := cardinality(taken.ids);
begin
  at := ticketq.clock();
  cut_short := taken.cut_short;
  credits := taken.credits;
  retry_in_ms := taken.retry_in_ms;
  if remaining > 0 then
    bodies := ticketq.read_dequeued(q, taken.ids, taken.run_ats, taken.attempts, at);
    tickets := bodies.tickets;
    perform ticketq.finish_tickets(q, 'DRAINED', 'WAITING', 'DRAINED', at, taken.ids, bodies.secrets, taken.run_ats, taken.attempts,
      bodies.keys, bodies.groups, bands => bodies.bands, waited_ms => bodies.waited_ms);
    if q.rate_limit is not null then perform ticketq.record_grant(q, remaining); end if;

    -- A call that got nothing may yet wait, so its request is not over.
    for n in 1 .. coalesce(cardinality(digests), 0) loop
      limits[n] := least(limits[n], remaining);
      remaining := remaining - limits[n];
      if limits[n] = 0 then digests[n] := null; end if;
    end loop;
    perform ticketq.remember_requests(digests, fingerprints, limits, taken.ids);
  end if;
  return next;
end $$;
