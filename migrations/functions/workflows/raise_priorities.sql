-- Makes those of these locked tickets that are unfinished at least as urgent as the matching priorities.
create or replace function ticketq.raise_priorities(q ticketq.queues, ids bigint[], priorities smallint[]) returns void
language plpgsql as $$
declare
  raised record;
begin
  select array_agg(id order by id) as ids, array_agg(priority order by id) as priorities into raised
  from (select id, min(priority) as priority from unnest(ids, priorities) a (id, priority) group by id) asked
  where exists (select from ticketq.tickets t where t.id = asked.id and t.queue_id = q.id and t.priority > asked.priority offset 0)
    and not exists (select from ticketq.outcomes where ticket_id = asked.id offset 0);
  if raised.ids is not null then perform ticketq.set_priorities(q, raised.ids, raised.priorities); end if;
end $$;
