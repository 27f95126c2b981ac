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
  line record := ticketq.dequeue(q, (select sum(l) from unnest(limits) l)::integer, max_bytes, false, band_name, given_credits);
  served record;
  remaining integer := cardinality(line.ids);
begin
  at := ticketq.clock();
  cut_short := line.cut_short;
  credits := line.credits;
  retry_in_ms := line.retry_in_ms;
  if remaining > 0 then
    insert into ticketq.outcomes (ticket_id, run_at, finished_at, queue_id, attempt, state)
    select unnest(line.ids), unnest(line.run_ats), at, q.id, unnest(line.attempts), 'DRAINED';

    served := ticketq.read_dequeued(q, line.ids, line.run_ats, line.attempts, at);
    tickets := served.tickets;
    perform ticketq.release_keys(q, served.keys);
    perform ticketq.record_move(q, 'DRAINED', 'WAITING', 'DRAINED', line.ids, served.secrets, served.bands, served.groups, served.waited_ms);
    if q.rate_limit is not null then perform ticketq.record_grant(q, remaining); end if;

    -- A call that got nothing may yet wait, so its request is not over.
    for n in 1 .. coalesce(cardinality(digests), 0) loop
      limits[n] := least(limits[n], remaining);
      remaining := remaining - limits[n];
      if limits[n] = 0 then digests[n] := null; end if;
    end loop;
    perform ticketq.remember_requests(digests, fingerprints, limits, line.ids);
  end if;
  return next;
end $$;
