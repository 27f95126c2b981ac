-- Ends the installation of a set of functions. It records the set, and drops those of all but the two newest
-- releases, except any that a live replica still calls. Only a migration runs it.
create or replace function ticketq.finish_upgrade(new_checksum text, new_release text, new_names text[]) returns void
language plpgsql as $$
declare
  obsolete text[];
  statement text;
  dropped_any boolean := true;
begin
  perform pg_advisory_xact_lock(hashtextextended('releases', 7104));
  insert into ticketq.function_sets values (new_checksum, new_release, new_names) on conflict do nothing;

  with forgotten as (
    delete from ticketq.function_sets
    where release not in (select release from ticketq.function_sets group by 1 order by ticketq.release_number(release) desc limit 2)
      and release not in (select version from ticketq.replicas where lease_until > clock_timestamp())
    returning names
  )
  select array_agg(name) into obsolete from forgotten, unnest(names) name;

  -- Views and functions depend on each other, so each pass drops what nothing else needs any more.
  -- What a user's own objects depend on stays.
  while dropped_any loop
    dropped_any := false;
    for statement in
      select format('drop function %s', oid::regprocedure) from pg_proc
      where pronamespace = 'ticketq'::regnamespace and proname = any(obsolete)
      union all
      select format('drop view %s', oid::regclass) from pg_class
      where relnamespace = 'ticketq'::regnamespace and relkind = 'v' and relname = any(obsolete)
    loop
      begin
        execute statement;
        dropped_any := true;
      exception when dependent_objects_still_exist then
        null;
      end;
    end loop;
  end loop;

  update ticketq.compatibility set oldest_release = kept.release, because = 'it holds the functions of no earlier release'
  from (select release from ticketq.function_sets order by ticketq.release_number(release) limit 1) kept
  where ticketq.release_number(oldest_release) < ticketq.release_number(kept.release);
end $$;
