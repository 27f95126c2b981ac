-- Reduces each ordering to one number, so that one dequeue function serves them all. Lower is served first, and ties
-- go to the earlier insertion. Under FAIR, ties between groups go by their turns: see groups/merge_groups.sql.
create or replace function ticketq.rank_of(
  q ticketq.queues, priority smallint, first_due_at timestamptz, deadline timestamptz, payload json
) returns double precision
language sql stable as $$
  select case q.ordering
    when 'PRIORITY' then priority::double precision
    when 'FAIR' then priority::double precision
    when 'FIFO' then 0
    when 'AGING' then round(date_part('epoch', first_due_at) * 1000) + priority::double precision * q.aging_ms
    when 'DEADLINE' then coalesce(date_part('epoch', deadline), 'infinity')
    -- Ranks below this bound belong to tickets that were moved to the front.
    when 'PAYLOAD' then greatest('-1e308', coalesce(
      ticketq.payload_number(payload, q.payload_path) * case when q.payload_descending then -1 else 1 end, 'infinity'))
  end
$$;
