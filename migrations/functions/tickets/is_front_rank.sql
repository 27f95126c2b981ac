-- Whether a rank is one of those that moveTicketsToFront gives, which are below any that an ordering does.
create or replace function ticketq.is_front_rank(rank double precision) returns boolean
language sql immutable as $$
  select rank < '-1e308'::double precision
$$;
