-- The tickets that a claim or drain would take next from one band of a queue that is served by group, as merge_groups
-- gives them. Each can only come from one of the first `wanted` groups, and a group without room is never looked at.
create or replace function ticketq.next_by_group(q ticketq.queues, band_number integer, wanted integer, claiming boolean)
returns record
language plpgsql as $$
declare
  heads ticketq.group_heads[];
  rooms integer[];
begin
  select coalesce(array_agg(head), '{}'), array_agg(case when claiming then (head).claim_room else (head).drain_room end) into heads, rooms
  from (
    (select h from ticketq.group_heads h where queue_id = q.id and band = band_number and claim_room > 0
      order by rank, turn, ticket_id limit wanted)
    union all
    select h from ticketq.group_heads h where not claiming and queue_id = q.id and band = band_number and claim_room = 0 and drain_room > 0
  ) first (head);
  return ticketq.merge_groups(q, heads, rooms, wanted);
end $$;
