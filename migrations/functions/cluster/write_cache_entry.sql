-- Puts an entry, or with a null value removes it. The epoch's row lock makes writers take turns.
create or replace function ticketq.write_cache_entry(
  entry_key text, new_value json, if_version text, out new_version text, out existed boolean
)
language plpgsql as $$
declare
  present text;
begin
  update ticketq.epochs set value = value + 1 where topic = 'cache' returning value into new_version;
  select version into present from ticketq.cache_entries where key = entry_key collate "C";
  existed := found;
  if if_version <> coalesce(present, '') then
    perform ticketq.raise_error('CONFLICT', 'VERSION_MISMATCH', 'ifVersion is not the version of this entry.', '["ifVersion"]');
  end if;

  delete from ticketq.cache_entries where key = entry_key collate "C";
  if new_value is not null then
    insert into ticketq.cache_entries (key, value, version) values (entry_key, new_value, new_version::bigint);
  end if;
end $$;
