-- Cancels those of these locked tickets that are unfinished, if the matching ancestor is still cancelled. One that a
-- dependency has cancelled already gets the ancestor as its reason. The others pass the news on to their own children.
create or replace function ticketq.follow_ancestors(q ticketq.queues, ids bigint[], ancestor_ids bigint[]) returns void
language plpgsql as $$
declare
  told record;
begin
  select array_agg(id order by id) filter (where follows) as following, array_agg(ancestor order by id) filter (where follows) as causes,
    array_agg(id) filter (where follows and state is null) as ending,
    array_agg(id) filter (where not follows) as others, array_agg(ancestor) filter (where not follows) as their_ancestors
  into told
  from (
    select id, ancestor, state, (state is null or cancel_reason = 'DEPENDENCY') is true and ticketq.is_cancelled_or_gone(ancestor) as follows
    from (select distinct * from unnest(ids, ancestor_ids)) a (id, ancestor)
    left join lateral (select state, cancel_reason from ticketq.outcomes where ticket_id = a.id offset 0) o on true
    offset 0
  ) judged;

  perform ticketq.keep_cancelled_leases(told.ending, q.strict_groups);
  perform ticketq.move_tickets(q, 'CANCELLED', told.ending, 'CANCELLED', cancel_reason => 'PARENT');
  update ticketq.outcomes set cancel_reason = 'PARENT', cancelled_by = told.causes[width_bucket(ticket_id, told.following)]
  where ticket_id = any(told.following);
  perform ticketq.tell_children(told.others, told.their_ancestors);
end $$;
