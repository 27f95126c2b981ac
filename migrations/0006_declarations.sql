-- Each entry of the configuration file as it was last applied, so that a restart undoes no later change.
create table ticketq.declarations (
  section  text not null,
  name     text not null,
  entry    text not null,
  primary key (section, name)
);
