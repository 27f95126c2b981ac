-- A claim's requestId is kept on its leases, so it costs no row of its own and is forgotten with them.
alter table ticketq.leases
  add request        bigint,            -- 64 bits of the digest of the API key, queue and requestId
  add request_place  smallint,          -- the lease's place in the claim's answer
  add repeated       boolean,           -- true once a repeat of the claim has been given this lease
  add turn           double precision,  -- under FAIR, the turn in which it was served, which it keeps if it comes back
  add timeout_at     timestamptz,       -- when the attempt's time is up; no extension takes expires_at past it
  add started_at     timestamptz,       -- when the attempt began; the ticket keeps it in every later state
  -- See `generations`. It is null without a group. A lease of release 0.1 counts in every generation.
  add generation     bigint default 9223372036854775807;

drop index ticketq.leases_by_group;
create index leases_by_group on ticketq.leases (group_name, queue_id, generation) where group_name is not null;

-- It is unique so that, of two tries that run at once, only one can commit.
create unique index leases_by_request on ticketq.leases (request, request_place) where request is not null;
