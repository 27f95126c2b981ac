-- Refuses to register or renew a replica that is too old for the database. It is a trigger so that it also
-- binds release 0.1, which would not read the oldest release for itself.
create or replace function ticketq.check_replica() returns trigger
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  allowed ticketq.compatibility;
begin
  perform pg_advisory_xact_lock_shared(hashtextextended('releases', 7104));
  select * into allowed from ticketq.compatibility;
  if ticketq.release_number(new.version) < ticketq.release_number(allowed.oldest_release) then
    perform ticketq.raise_error('CONFLICT', 'RELEASE_TOO_OLD', format(
      'This database needs ticketq %s or later, since %s. This replica is %s.', allowed.oldest_release, allowed.because, new.version));
  end if;
  return new;
end $$;

do $$ begin
  if not exists (select from pg_trigger where tgrelid = 'ticketq.replicas'::regclass and tgname = 'check_release') then
    create trigger check_release before insert on ticketq.replicas for each row execute function ticketq.check_replica();
  end if;
end $$;
