-- Stores what each call with a requestId is about to answer: call n got the next sizes[n] of the ids.
-- A repeat violates the primary key, which undoes its work; the server then reads the first answer.
create or replace function ticketq.remember_requests(
  digests text[], fingerprints text[], sizes integer[], ids bigint[], earlier_ids bigint[] default null
) returns void
language plpgsql as $$
declare
  duplicate_flags boolean[] := (select array_agg(id is not null) from unnest(earlier_ids) id);
begin
  if digests is null then return; end if;
  insert into ticketq.requests (digest, fingerprint, ticket_ids, duplicates)
  select digest, fingerprint, coalesce(ids[last - size + 1 : last], '{}'), duplicate_flags[last - size + 1 : last]
  from (
    select *, (sum(size) over (order by n))::integer as last
    from unnest(digests, fingerprints, sizes) with ordinality c (digest, fingerprint, size, n)
  ) calls
  where digest is not null order by digest;
end $$;
