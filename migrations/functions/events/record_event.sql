-- Records an event for tickets that stay in their state.
create or replace function ticketq.record_event(q ticketq.queues, kind ticketq.event_kind, ids bigint[]) returns void
language plpgsql as $$
declare
  named record;
begin
  select array_agg(id order by id) as ids, array_agg(secret order by id) as secrets into named from ticketq.tickets where id = any(ids);
  perform ticketq.record_move(q, kind, null, null, named.ids, named.secrets, null, null);
end $$;
