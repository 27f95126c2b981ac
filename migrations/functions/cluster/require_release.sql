-- Call this before storing anything that replicas older than `release` would get wrong. From then on they
-- cannot register. While one of them is alive, the call is refused instead.
create or replace function ticketq.require_release(release text, feature text) returns void
language plpgsql as $$
declare
  needed integer[] := ticketq.release_number(release);
  older ticketq.replicas;
begin
  if (select ticketq.release_number(oldest_release) from ticketq.compatibility) >= needed then return; end if;

  -- A registering replica shares this lock, so it is either seen below or sees the new oldest release.
  perform pg_advisory_xact_lock(hashtextextended('releases', 7104));
  select * into older from ticketq.replicas
  where lease_until > clock_timestamp() and ticketq.release_number(version) < needed order by started_at limit 1;
  if found then
    perform ticketq.raise_error('CONFLICT', 'RELEASE_TOO_OLD', format(
      'The replica at %s runs ticketq %s, which cannot handle %s. Upgrade every replica to %s first.',
      older.address, older.version, feature, release));
  end if;
  update ticketq.compatibility set oldest_release = release, because = 'it has held ' || feature
  where ticketq.release_number(oldest_release) < needed;
end $$;
