-- Whether a dump, a long transaction or a standby has kept dead rows from being removed for some hundreds of commits.
create or replace function ticketq.has_old_snapshot() returns boolean
language plpgsql stable as $$
begin
  return exists (
    select from (
      select backend_xmin from pg_stat_activity where (datname = current_database()) is not false
      union all select backend_xid from pg_stat_activity
      union all select xmin from pg_replication_slots
    ) horizons (xid)
    where age(xid) > 500);
exception when insufficient_privilege then
  return false;
end $$;
