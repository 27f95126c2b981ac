-- The tickets that a queue or group with a rate limit has lately handed out. Grants that are close in time share a
-- row, and all count until the last of them leaves the window.
create table ticketq.rate_grants (
  queue_id    integer not null references ticketq.queues on delete cascade,
  group_name  text collate "C" not null,  -- empty for the limit of the queue as a whole
  slot_end    timestamptz not null,
  last_at     timestamptz not null,
  forget_at   timestamptz not null,
  tickets     integer not null,
  primary key (group_name, queue_id, slot_end)
);
create index rate_grants_by_age on ticketq.rate_grants (forget_at);

insert into ticketq.rate_grants
select queue_id, '', at, at, at + (rate_limit -> 'perMs')::integer * interval '1 millisecond', ceil((rate_limit -> 'count')::integer - tokens)
from ticketq.rate_buckets join ticketq.queues on id = queue_id where (rate_limit -> 'count')::integer > tokens;

-- Replicas of release 0.1 keep a token bucket through these two functions. From here on they use the same log as
-- the others, so the limit holds while both releases run.
do $$ begin
  if to_regproc('ticketq.tokens_at') is null then return; end if;

  create or replace function ticketq.tokens_at(q ticketq.queues, moment timestamptz) returns double precision
  language sql security definer set search_path = pg_catalog, pg_temp as $tokens$
    select greatest(0, (q.rate_limit -> 'count')::integer - coalesce(sum(tickets), 0)) from ticketq.rate_grants
    where (group_name, queue_id) = ('', q.id) and last_at > moment - (q.rate_limit -> 'perMs')::integer * interval '1 millisecond'
  $tokens$;

  create or replace function ticketq.spend_tokens(q ticketq.queues, spent integer) returns void
  language sql security definer set search_path = pg_catalog, pg_temp as $spend$
    delete from ticketq.rate_grants
    where (group_name, queue_id) = ('', q.id) and forget_at <= clock_timestamp();
    insert into ticketq.rate_grants as g
    select q.id, '', date_bin(slot, at, 'epoch') + slot, at, at + slot + per_ms * interval '1 millisecond', spent
    from clock_timestamp() at, cast(q.rate_limit -> 'perMs' as integer) per_ms,
      lateral (select ceil(per_ms / 100.0) * interval '1 millisecond') s (slot)
    on conflict (group_name, queue_id, slot_end) do update set last_at = excluded.last_at, tickets = g.tickets + excluded.tickets;
  $spend$;
end $$;
