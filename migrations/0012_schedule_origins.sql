-- The configuration file removes the schedules that it no longer lists, but not one that the API has since made
-- anew under the same name.
alter table ticketq.schedules add made_by_api boolean not null default false;
