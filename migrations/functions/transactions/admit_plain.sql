-- Admits arrivals that have no parent and no dependencies, as the API's create would.
create or replace function ticketq.admit_plain(given ticketq.arrivals[]) returns void
language plpgsql as $$
declare
  batch record;
  bounded boolean;
  holders json;
  q ticketq.queues;
begin
  for batch in
    select queue, added.*, repeats.* from (select queue, array_agg(a order by id) as arrivals from unnest(given) a group by queue) grouped
    cross join lateral (
      select array_agg(id) as ids, array_agg(secret) as secrets, array_agg(name) as names,
        array_agg(priority) as priorities, array_agg(payload) as payloads,
        array_agg(ticketq.options_of(a)) as options,
        array_agg(on_duplicate is null) as ids_were_given
      from unnest(arrivals) a where holder_id is null
    ) added
    cross join lateral (
      select array_agg(holder_id) as holder_ids, array_agg(priority) as holder_priorities,
        array_agg(ticketq.due_at(ticketq.clock(), run_at, delay_ms)) as holder_due_ats
      from unnest(arrivals) where holder_id is not null
    ) repeats
    order by queue  -- one lock order for everyone
  loop
    -- Nobody would try this commit again, so it waits for a queue that is being reconfigured.
    perform pg_advisory_xact_lock_shared(hashtextextended(batch.queue, 7101));
    if current_setting('transaction_isolation') <> 'read committed' then
      -- This snapshot is old. The row lock fails it if the settings have changed since; counts cannot be checked so.
      perform ticketq.lock_queue(batch.queue, create_missing => true);
      select ticketq.is_bounded(queues) and batch.ids is not null into bounded
      from ticketq.queues where name = batch.queue collate "C" for share;
      if bounded then
        perform ticketq.raise_error('BAD_USER_INPUT', 'INVALID_REQUEST',
          format('queue %s limits its size or that of its groups, so create_ticket needs READ COMMITTED.', batch.queue));
      end if;
    end if;

    if batch.holder_ids is not null then
      -- As everywhere, the limit lock comes first, then state rows, and then the keys that the create takes.
      q := ticketq.lock_queue(batch.queue, create_missing => true);
      if ticketq.is_bounded(q) or ticketq.serves_by_group(q) then perform ticketq.lock_limits(q); end if;
      perform ticketq.lock_tickets(q, (ticketq.more_urgent(batch.holder_ids, batch.holder_priorities, batch.holder_due_ats)).ids,
        ticketq.unfinished_states());
    end if;
    if batch.ids is not null then
      select created.holders into holders
      from ticketq.create_tickets(batch.queue, batch.secrets, batch.names, batch.priorities, batch.payloads, batch.options,
        given_ids => batch.ids, expedite => false = any(batch.ids_were_given)) created;
      if exists (
        select from unnest(batch.ids, batch.ids_were_given, array(select json_array_elements_text(holders)::bigint)) t (id, was_given, holder)
        where was_given and id <> holder
      ) then
        -- The caller was given an id, and may have stored it. Merging its ticket into another would orphan that.
        raise serialization_failure using message = 'Another ticket took the same key meanwhile. Run the transaction again.';
      end if;
    end if;
    if batch.holder_ids is not null then
      perform ticketq.expedite_holders(q, batch.holder_ids, batch.holder_priorities, batch.holder_due_ats);
    end if;
    perform pg_notify('ticketq', 'sql queue ' || batch.queue);
  end loop;
end $$;
