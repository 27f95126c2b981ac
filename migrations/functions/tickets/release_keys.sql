-- Gives up the keys of tickets that have finished, locking them in the order that acquire_keys does.
create or replace function ticketq.release_keys(q ticketq.queues, keys text[]) returns void
language plpgsql as $$
declare
  freed text;
begin
  if coalesce(array_remove(keys, null), '{}') = '{}' then return; end if;
  for freed in select k from unnest(keys) k where k is not null order by k collate "C" loop
    delete from ticketq.keys where queue_id = q.id and key = freed collate "C";
  end loop;
end $$;
