create or replace function ticketq.refuse_lease(field text) returns void
language plpgsql as $$
begin
  perform ticketq.raise_error('CONFLICT', 'LEASE_LOST',
    field || ' is no longer current: its ticket was taken back, cancelled or settled.', json_build_array(field));
end $$;
