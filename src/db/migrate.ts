import { type Kysely, type Migration, Migrator, sql } from "kysely";
import type { Log } from "../model/log.ts";
import type { Database } from "./database.ts";
import { describeError, isLockConflict, retryOnLockConflict } from "./errors.ts";
import { installScript } from "./functions.ts";
import { functionsStep, migrationNames, migrationStatus, readMigration } from "./migration-status.ts";
import type { Tables } from "./tables.ts";
import { limitIdling } from "./transaction.ts";

/** Replicas of every release take turns by this lock. */
const begin = "begin; select pg_advisory_xact_lock(hashtextextended('migrations', 7100));";

/**
 * While a migration waits for a user's open transaction, the running replicas' calls queue up behind it, so it
 * gives up soon. Postgres cancels an autovacuum only for a longer wait. The tables to be altered are therefore first
 * locked in a mode that stops vacuums and nothing else.
 */
function limitLockWaits(text: string): string {
  const altered = [...text.matchAll(/^alter table (ticketq\.\w+)/gm)].map(
    ([, table]) =>
      `if to_regclass('${table}') is not null then lock ${table} in share update exclusive mode; end if;`,
  );
  const stopVacuums = `set local lock_timeout = '5s';\ndo $$ begin ${altered.join(" ")} end $$;\n`;
  return `${altered.length > 0 ? stopVacuums : ""}set local lock_timeout = '500ms';\n`;
}

/** The schema and the migrator's own table. A role that owns an existing schema needs no right to create one. */
const bookkeeping = `do $$ begin
  if to_regnamespace('ticketq') is null then create schema ticketq; end if;
end $$;
create table if not exists ticketq.migrations (name varchar(255) primary key, "timestamp" varchar(255) not null);`;

/**
 * Applies what is pending, and gives the names. Any number of replicas may call it at once. Each step commits
 * alone, so it holds its locks briefly, and the next step can use an enum value that it added.
 */
export async function migrate(db: Database, log: Log): Promise<string[]> {
  const applied: string[] = [];
  let waiting = false;
  const attempt = (): Promise<string | undefined> =>
    applyNext(db).catch((error: unknown) => {
      if (isLockConflict(error) && !waiting) log.warn({}, "a migration waits for an open transaction to end");
      waiting = true;
      throw error;
    });
  while ((await migrationStatus(db.kysely)).pending.length > 0) {
    const name = await retryOnLockConflict(attempt, 2000);
    if (name) applied.push(name);
  }
  return applied;
}

/** One transaction around the migrator keeps its session lock on one backend, even through a pooler. */
function applyNext(db: Database): Promise<string | undefined> {
  return db.kysely
    .withoutPlugins()
    .connection()
    .execute(async (connection) => {
      const run = (text: string): Promise<unknown> => sql.raw(text).execute(connection);
      try {
        await run(begin);
        await limitIdling(db, connection);
        await run(bookkeeping);
        // Another replica may have gone ahead while this one waited for the lock.
        const [next] = (await migrationStatus(connection)).pending;
        if (next === functionsStep) await runStep(connection, next, installScript());
        else if (next) await migrateUp(connection);
        await run("commit");
        return next;
      } catch (error) {
        await run("rollback");
        throw error;
      }
    });
}

async function migrateUp(connection: Kysely<Tables>): Promise<void> {
  const migrations = (await migrationNames()).map((name): [string, Migration] => [
    name,
    { up: async (held) => runStep(held, name, await readMigration(name)) },
  ]);
  const { error } = await new Migrator({
    db: connection,
    disableTransactions: true,
    provider: { getMigrations: async () => Object.fromEntries(migrations) },
    migrationTableSchema: "ticketq",
    migrationTableName: "migrations",
    migrationLockTableName: "migration_lock",
  }).migrateUp();
  if (error) throw error;
}

async function runStep(connection: Kysely<Tables>, name: string, text: string): Promise<void> {
  await sql`savepoint step`.execute(connection);
  try {
    await sql.raw(limitLockWaits(text) + text).execute(connection);
  } catch (error) {
    // In a failed transaction the migrator's own unlock would fail too, and hide this error.
    await sql`rollback to step`.execute(connection);
    if (isLockConflict(error)) throw error;
    throw new Error(`Migration ${name} failed: ${describeError(error).reason}`);
  }
}

/** A script that does what `migrate` would: for the pending steps of a database, or for all. */
export async function migrationScript(db?: Database): Promise<string> {
  const names = db
    ? (await migrationStatus(db.kysely)).pending
    : [...(await migrationNames()), functionsStep];
  const now = `to_char(now() at time zone 'utc', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;
  const steps = names.map(async (name, index) => {
    // psql goes on after an error unless it is told not to, so each step checks that the one before it committed.
    const previous = names[index - 1];
    const check = `do $$ begin
  if not exists (select from ticketq.migrations where name = '${previous}') then raise '${previous} is not applied.'; end if;
end $$;`;
    const text =
      name === functionsStep
        ? installScript()
        : `insert into ticketq.migrations values ('${name}', ${now});\n\n${await readMigration(name)}`;
    return `-- ${name}\n${begin}\n${limitLockWaits(text)}${previous ? check : bookkeeping}\n${text}commit;\n`;
  });
  return (await Promise.all(steps)).join("\n");
}
