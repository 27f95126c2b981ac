-- Of creates whose key a ticket already holds, finds those that ask for a more urgent priority or an earlier
-- first due time than it has. Gives the holders in order, each with the most that was asked for it.
create or replace function ticketq.more_urgent(
  holder_ids bigint[], given_priorities smallint[], given_due_ats timestamptz[],
  out ids bigint[], out priorities smallint[], out due_ats timestamptz[]
)
language plpgsql as $$
declare
  now timestamptz := ticketq.clock();
begin
  select array_agg(asked.id order by asked.id), array_agg(asked.priority order by asked.id), array_agg(asked.due_at order by asked.id)
  into ids, priorities, due_ats
  from (
    select id, min(priority) as priority, greatest(now, min(due_at)) as due_at
    from unnest(holder_ids, given_priorities, given_due_ats) a (id, priority, due_at) where id is not null group by id
  ) asked
  cross join lateral (select priority, first_due_at from ticketq.tickets where id = asked.id offset 0) t
  where asked.priority < t.priority or asked.due_at < t.first_due_at;
end $$;
