import { Kysely, PostgresAdapter, PostgresDialect, sql } from "kysely";
import { type Migration, Migrator } from "kysely/migration";
import type { Log } from "../model/log.ts";
import { retry } from "../model/retry.ts";
import type { Database } from "./database.ts";
import { describeError, isLockConflict } from "./errors.ts";
import { installScript } from "./installed-functions.ts";
import { functionsStep, migrationNames, migrationStatus, readMigration } from "./migration-status.ts";
import type { Tables } from "./tables.ts";
import { limitIdling, transact } from "./transaction.ts";

/** Replicas of every release take turns by this lock. */
const takeLock = "select pg_advisory_xact_lock(hashtextextended('migrations', 7100));";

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

/** What the migrator would create first, for the script. A role that owns an existing schema needs no right to create one. */
const bookkeeping = `do $$ begin
  if to_regnamespace('ticketq') is null then create schema ticketq; end if;
end $$;
create table if not exists ticketq.migrations (name varchar(255) primary key, "timestamp" varchar(255) not null);`;

/**
 * Applies what is pending, and gives the names. Any number of replicas may call it at once. Each step commits
 * alone, so it holds its locks briefly, and the next step can use an enum value that it added.
 */
export async function migrate(db: Database, log: Log): Promise<string[]> {
  const migrator = await createMigrator(db);
  const applied: string[] = [];

  async function applyNext(): Promise<boolean> {
    const [next] = (await migrationStatus(db.kysely)).pending;
    if (next === functionsStep) applied.push(...(await installFunctions(db)));
    else if (next) {
      const { error, results = [] } = await migrator.migrateUp();
      if (error) throw error;
      applied.push(...results.map((result) => result.migrationName));
    }
    return next !== undefined;
  }

  function pauseMs(failures: number): number {
    if (failures === 0) log.warn({}, "a migration waits for an open transaction to end");
    return 2000;
  }

  while (await retry(applyNext, { when: isLockConflict, pauseMs }));
  return applied;
}

async function createMigrator(db: Database): Promise<Migrator> {
  // Kysely's own lock lasts for a session, which a pooler does not keep. This one lasts for the migration's transaction.
  class Adapter extends PostgresAdapter {
    override async acquireMigrationLock(connection: Kysely<Tables>): Promise<void> {
      await sql.raw(`begin; ${takeLock}`).execute(connection);
      await limitIdling(db, connection);
    }

    /** Postgres rolls back instead if the migration has failed. */
    override async releaseMigrationLock(connection: Kysely<Tables>): Promise<void> {
      await sql`commit`.execute(connection);
    }
  }
  const dialect = Object.assign(new PostgresDialect({ pool: db.kyselyPool }), {
    createAdapter: () => new Adapter(),
  });
  const migrations = (await migrationNames()).map((name): [string, Migration] => [
    name,
    { up: async (connection) => runStep(connection, name, await readMigration(name)) },
  ]);
  return new Migrator({
    db: new Kysely({ dialect }),
    disableTransactions: true,
    provider: { getMigrations: async () => Object.fromEntries(migrations) },
    migrationTableSchema: "ticketq",
    migrationTableName: "migrations",
    migrationLockTableName: "migration_lock",
  });
}

function installFunctions(db: Database): Promise<string[]> {
  return transact(db, async (trx) => {
    await sql.raw(takeLock).execute(trx);
    // Another replica may have installed them while this one waited for the lock.
    const { pending } = await migrationStatus(trx);
    if (pending.length > 0) await runStep(trx.withoutPlugins(), functionsStep, installScript());
    return pending;
  });
}

async function runStep(connection: Kysely<Tables>, name: string, text: string): Promise<void> {
  try {
    await sql.raw(limitLockWaits(text) + text).execute(connection);
  } catch (error) {
    throw isLockConflict(error)
      ? error
      : new Error(`Migration ${name} failed: ${describeError(error).reason}`);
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
    return `-- ${name}\nbegin;\n${takeLock}\n${limitLockWaits(text)}${previous ? check : bookkeeping}\n${text}commit;\n`;
  });
  return (await Promise.all(steps)).join("\n");
}
