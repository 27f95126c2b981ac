import { readdir, readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Migration, Migrator, type QueryResult, sql } from "kysely";
import type { Database } from "./database.ts";
import { describeError, despiteLocks, isLockFailure } from "./errors.ts";
import { limitIdling } from "./transaction.ts";

const folder = fileURLToPath(new URL("../../migrations/", import.meta.url));
const functionsFolder = join(folder, "functions");

/** While a migration waits for a user's open transaction, the running replicas' calls queue up behind it. */
const limitLockWaits = "set local lock_timeout = '500ms';";

export interface MigrationStatus {
  applied: string[];
  pending: string[];
  /** Applied by a later release. This one keeps running on that schema, and migrates nothing. */
  newer: string[];
}

async function sqlFiles(directory: string, recursive: boolean): Promise<string[]> {
  return (await readdir(directory, { recursive })).filter((file) => file.endsWith(".sql")).sort();
}

const knownMigrations = async (): Promise<string[]> =>
  (await sqlFiles(folder, false)).map((file) => basename(file, ".sql"));

/** Every upgrade ends with the last migration, so that one also brings all functions to their current definition. */
async function textOf(name: string): Promise<string> {
  const own = await readFile(join(folder, `${name}.sql`), "utf8");
  if (name !== (await knownMigrations()).at(-1)) return own;
  const functions = (await sqlFiles(functionsFolder, true)).map((file) =>
    readFile(join(functionsFolder, file), "utf8"),
  );
  // Unchecked, a function may come before the ones that it calls.
  return [own, "set local check_function_bodies = off;\n", ...(await Promise.all(functions))].join("\n");
}

export async function migrationStatus(db: Database): Promise<MigrationStatus> {
  const known = await knownMigrations();
  const { rows } = await db.pool.query<{ present: boolean }>(
    "select to_regclass('ticketq.migrations') is not null as present",
  );
  const stored = rows[0]?.present
    ? await db.pool.query<{ name: string }>("select name from ticketq.migrations order by 1")
    : undefined;
  const applied = stored?.rows.map((row) => row.name) ?? [];
  const newer = applied.filter((name) => name > (known.at(-1) ?? ""));
  const pending = known.filter((name) => !applied.includes(name));
  if (newer.length > 0 && pending.length > 0) {
    throw new Error(
      `The database has the migration ${newer[0]} but not ${pending[0]}, so no release of ticketq made it.`,
    );
  }
  return { applied, newer, pending };
}

/** Applies what is pending in one transaction, and gives the names. Any number of replicas may call it at once. */
export async function migrate(db: Database): Promise<string[]> {
  if ((await migrationStatus(db)).pending.length === 0) return [];
  return despiteLocks(() => applyPending(db), 2000);
}

function applyPending(db: Database): Promise<string[]> {
  return db.kysely
    .withoutPlugins()
    .connection()
    .execute(async (connection) => {
      const run = <Row>(text: string): Promise<QueryResult<Row>> => sql.raw<Row>(text).execute(connection);
      // One transaction around the migrator keeps its session lock on one backend, even through a pooler.
      await run("begin; select pg_advisory_xact_lock(hashtextextended('migrations', 7100))");
      await limitIdling(db, connection);
      await run(bookkeeping);
      const stored = await run<{ name: string }>("select name from ticketq.migrations");

      // A later release may have migrated while this one waited for the lock, so an applied name may have no file.
      const names = [...stored.rows.map((row) => row.name), ...(await knownMigrations())];
      const { error, results = [] } = await new Migrator({
        db: connection,
        disableTransactions: true,
        provider: {
          getMigrations: async () => Object.fromEntries(names.map((name) => [name, migrationNamed(name)])),
        },
        migrationTableSchema: "ticketq",
        migrationTableName: "migrations",
        migrationLockTableName: "migration_lock",
      }).migrateToLatest();
      await run(error ? "rollback" : "commit");
      if (error) throw error;
      return results.map((result) => result.migrationName);
    });
}

function migrationNamed(name: string): Migration {
  return {
    async up(connection) {
      await sql`savepoint migration`.execute(connection);
      try {
        await sql.raw(limitLockWaits).execute(connection);
        await sql.raw(await textOf(name)).execute(connection);
      } catch (error) {
        // Or the migrator's own unlock would fail, and hide this error.
        await sql`rollback to migration`.execute(connection);
        if (isLockFailure(error)) throw error;
        throw new Error(`Migration ${name} failed: ${describeError(error).reason}`);
      }
    },
  };
}

/** The schema and the migrator's own table. A role that owns an existing schema needs no right to create one. */
const bookkeeping = `do $$ begin
  if to_regnamespace('ticketq') is null then create schema ticketq; end if;
end $$;
create table if not exists ticketq.migrations (name varchar(255) primary key, "timestamp" varchar(255) not null);`;

/** A script that does what `migrate` would: for the pending migrations of a database, or for all. */
export async function migrationScript(db?: Database): Promise<string> {
  const names = db ? (await migrationStatus(db)).pending : await knownMigrations();
  const now = `to_char(now() at time zone 'utc', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;
  const steps = names.map(
    async (name) =>
      `-- ${name}\n${await textOf(name)}insert into ticketq.migrations values ('${name}', ${now});`,
  );
  return `${["begin;", limitLockWaits, bookkeeping, ...(await Promise.all(steps)), "commit;"].join("\n\n")}\n`;
}
