alter table ticketq.schedules add timeout_ms integer, add ttl_ms integer, add tags text[], add metadata json;

-- The configuration file removes the schedules that it no longer lists, but not one that the API has since made
-- anew under the same name.
alter table ticketq.schedules add made_by_api boolean not null default false;

-- Release 0.1 did not note who made a schedule. One that differs from the file's entry is taken for the API's.
update ticketq.schedules s set made_by_api = true
from ticketq.declarations d, cast(regexp_replace(d.entry, '\\u(0000|[dD][89a-fA-F][0-9a-fA-F]{2})', '\\ufffd', 'g') as json) e
where (d.section, d.name) = ('schedules', s.name)
  and (s.cron, s.timezone, s.queue, s.ticket_name) <> (e ->> 'cron', e ->> 'timezone', e ->> 'queue', e -> 'ticket' ->> 'name');

-- Null means every group.
alter table ticketq.api_keys add groups text[];
