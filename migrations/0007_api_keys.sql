-- A revoked key keeps its row: a server that ever had a key never becomes open again.
create table ticketq.api_keys (
  id          uuid primary key default gen_random_uuid(),
  hash        text not null unique,  -- SHA-256; the secret is 256 random bits, so it needs no slow hash
  name        text not null,
  roles       text[] not null,
  queues      text[],                -- null: every queue
  created_at  timestamptz not null default now(),
  expires_at  timestamptz,
  revoked_at  timestamptz
);
