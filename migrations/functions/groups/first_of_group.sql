-- The ticket that a group would be served next from one band, if it has any. None is before the given key, or outside
-- the band's scan_ranges, which are given as three arrays.
-- Under strictGroups that is its oldest ticket. If the oldest is not waiting, the group is blocked.
-- `ticket_id + 0` is how the index waiting_by_group has that column.
create or replace function ticketq.first_of_group(
  q ticketq.queues, name text, band_number integer, from_rank double precision, from_id bigint,
  from_ranks double precision[], from_ids bigint[], before_ranks double precision[]
) returns table (rank double precision, ticket_id bigint, turn double precision, blocked boolean)
language sql stable as $$
  select w.rank, w.ticket_id, w.turn, false
  from (
    select ticket_id as id from ticketq.group_order
    where q.strict_groups and group_name = name collate "C" and queue_id = q.id order by ticket_id limit 1
  ) oldest
  cross join lateral (select rank from ticketq.tickets where id = oldest.id offset 0) t
  cross join lateral (
    select * from ticketq.waiting where (queue_id, band, rank, ticket_id) = (q.id, band_number, t.rank, oldest.id) offset 0
  ) w
  union all
  select w.*, q.strict_groups and name <> ''
  from ticketq.ranges_from(from_ranks, from_ids, before_ranks, from_rank, from_id) r cross join lateral (
    select rank, ticket_id, turn from ticketq.waiting
    where group_name = name collate "C" and queue_id = q.id and band = band_number
      and (rank, ticket_id + 0) >= (r.from_rank, r.from_id) and rank < r.before_rank
    order by rank, ticket_id + 0 limit 1
  ) w
  limit 1
$$;
