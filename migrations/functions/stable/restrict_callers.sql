-- Postgres lets every role call a new function, and these three write with their owner's rights. A role that was meant
-- only to read the schema must not be able to, so they need a grant.
--
-- This runs once. Release 0.1 asked only for `usage` on the schema, so the roles that have that, and could call its
-- create_ticket, get the grant here.
do $$
declare
  functions constant text := 'ticketq.create_ticket, ticketq.create_ticket_batch, ticketq.complete_ticket';
  creator regprocedure := (select oid from pg_proc where pronamespace = 'ticketq'::regnamespace and proname = 'create_ticket');
  grantees text;
begin
  if exists (select from ticketq.function_sets where release <> '0.1.0') then return; end if;
  select string_agg(distinct case grantee when 0 then 'public' else grantee::regrole::text end, ', ') into grantees
  from (
    select grantee from pg_namespace, aclexplode(nspacl)
    where nspname = 'ticketq' and privilege_type = 'USAGE' and has_function_privilege('public', creator, 'execute')
    union all
    select grantee from pg_proc, aclexplode(proacl) where oid = creator and grantee <> 0
  ) callers;
  execute format('revoke execute on function %s from public', functions);
  if grantees is not null then execute format('grant execute on function %s to %s', functions, grantees); end if;
end $$;
