import { type Kysely, sql } from "kysely";
import type { Database } from "./database.ts";
import type { Tables } from "./tables.ts";

/** `queues` comes first, for the foreign keys. The tables left out describe the database and not its content. */
const listTables = sql<{ name: string }>`
  select tablename as name from pg_tables
  where schemaname = 'ticketq' and tablename not in ('migrations', 'migration_lock', 'function_sets', 'compatibility', 'replicas')
  order by tablename <> 'queues', tablename`;

const listSequences = sql<{ name: string; value: number }>`
  select format('ticketq.%I', sequencename) as name, last_value as value from pg_sequences
  where schemaname = 'ticketq' and last_value is not null`;

/** A row may be ten bytes or two megabytes, so small and large rows are read separately, in slices of 8 MB at most. */
const passes = [
  { weight: sql`<= 32768`, slice: 256 },
  { weight: sql`> 32768`, slice: 4 },
];

/** Copies everything into an unused database with the same migrations, all or nothing. Gives the number of tickets. */
export function copyDatabase(source: Database, target: Database): Promise<number> {
  return source.kysely.transaction().execute((from) =>
    target.kysely.transaction().execute(async (to) => {
      let tickets = 0;
      await sql`delete from ticketq.epochs`.execute(to);
      for (const { name } of (await listTables.execute(from)).rows) {
        const copied = await copyTable(name, from, to);
        if (name === "tickets") tickets = copied;
      }
      for (const { name, value } of (await listSequences.execute(from)).rows)
        await sql`select setval(${name}, ${value})`.execute(to);
      return tickets;
    }),
  );
}

/** Rows travel in Postgres's own text form, so no value passes through a JavaScript type. */
async function copyTable(name: string, from: Kysely<Tables>, to: Kysely<Tables>): Promise<number> {
  const table = sql.id("ticketq", name);
  await sql`lock table ${table}`.execute(to);
  if ((await sql`select from ${table} limit 1`.execute(to)).rows.length > 0) {
    throw new Error(`The database at DATABASE_URL is already in use: ticketq.${name} has rows.`);
  }
  let copied = 0;
  for (const { weight, slice } of passes) {
    await sql`declare source no scroll cursor for
      select r.row from (select t::text as row from ${table} t offset 0) r where octet_length(r.row) ${weight}`.execute(
      from,
    );
    for (;;) {
      const { rows } = await sql<{ row: string }>`fetch ${sql.lit(slice)} from source`.execute(from);
      if (rows.length === 0) break;
      const texts = rows.map(({ row }) => row);
      await sql`insert into ${table} overriding system value select * from unnest(${texts}::${table}[])`.execute(
        to,
      );
      copied += rows.length;
    }
    await sql`close source`.execute(from);
  }
  return copied;
}
