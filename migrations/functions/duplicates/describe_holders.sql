-- What a create's answer needs to know of the tickets that hold its keys, by insertion id. Their name, group and
-- payload are those of the input. Reading them before the commit means that none can be deleted meanwhile.
create or replace function ticketq.describe_holders(ids bigint[]) returns json
language plpgsql as $$
declare
  holders json;
  progress_bytes bigint;
begin
  select json_object_agg(insertion_id, json_build_object(
      'id', d.id, 'insertionId', insertion_id, 'priority', priority, 'state', state, 'band', band, 'attempt', attempt,
      'maxAttempts', max_attempts, 'worker', worker, 'startedAt', ticketq.epoch_ms(started_at), 'progress', progress,
      'createdAt', ticketq.epoch_ms(created_at), 'runAt', ticketq.epoch_ms(run_at),
      'finishedAt', ticketq.epoch_ms(finished_at), 'cancelReason', cancel_reason,
      'optionalFields', optional_fields, 'leaseExpiresAt', ticketq.epoch_ms(lease_expires_at))),
    sum(octet_length(progress::text))
  into holders, progress_bytes
  from (select distinct unnest(ids) as id) wanted
  cross join lateral (select * from ticketq.ticket_rows where insertion_id = wanted.id offset 0) d;

  if progress_bytes > 32 * 1048576 then
    perform ticketq.raise_error('BAD_USER_INPUT', 'TOO_LARGE',
      'inputs have the keys of tickets whose progress would not fit in one answer. Send fewer at a time.', '["inputs"]');
  end if;
  return holders;
end $$;
