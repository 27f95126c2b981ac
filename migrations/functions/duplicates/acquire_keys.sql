-- Takes the keys of new tickets. Gives, for each ticket, the id of the one that holds its key: its own,
-- an earlier one of the same batch, or an unfinished ticket, whose key stays locked until commit.
create or replace function ticketq.acquire_keys(q ticketq.queues, ids bigint[], keys text[]) returns bigint[]
language plpgsql as $$
declare
  holders bigint[];
begin
  with wanted as (
    select id, key collate "C" as key from unnest(ids, keys) w (id, key)
  ), held as (
    insert into ticketq.keys as k (queue_id, key, ticket_id)
    select q.id, key, min(id) from wanted where key is not null
    group by key order by key  -- one lock order for everyone
    on conflict (queue_id, key) do update set ticket_id = k.ticket_id
    returning key, ticket_id
  )
  -- A window in place of a join: neither side has statistics, and a nested loop would be quadratic.
  select array_agg(holder order by id) into holders from (
    select id, coalesce(max(ticket_id) over (partition by key), id) as holder
    from (select id, key, null::bigint as ticket_id from wanted union all select null, key, ticket_id from held) both_sides
  ) matched
  where id is not null;
  return holders;
end $$;
