import { existsSync } from "node:fs";
import { explainConnectionFailure } from "../db/connection-advice.ts";
import { copyDatabase } from "../db/copy-database.ts";
import type { Database } from "../db/database.ts";
import { migrate, migrationScript } from "../db/migrate.ts";
import { type MigrationStatus, migrationStatus } from "../db/migration-status.ts";
import { openDatabase } from "../db/open-database.ts";
import { repairSequences } from "../db/sequences.ts";
import type { Log } from "../model/log.ts";
import type { Settings } from "./settings.ts";

async function checkServer(db: Database, url: string | undefined): Promise<void> {
  const text =
    "select current_setting('server_version_num')::integer as version, current_setting('server_encoding') as encoding";
  const [server] = await db
    .run<{ version: number; encoding: string }>({ name: "describe_server", text })
    .catch((error: unknown) => {
      throw new Error(`Cannot connect to the database: ${explainConnectionFailure(error, url)}`);
    });
  if (!server || server.version < 150_000) throw new Error("ticketq needs Postgres 15 or later.");
  if (server.encoding !== "UTF8")
    throw new Error(`ticketq needs a UTF8 database, and this one is ${server.encoding}.`);
}

/** Runs work on a connection that bypasses any pooler. */
async function directly<T>(settings: Settings, log: Log, work: (db: Database) => Promise<T>): Promise<T> {
  const databaseUrl = settings.directDatabaseUrl ?? settings.databaseUrl;
  const db = await openDatabase({ ...settings, databaseUrl }, log);
  try {
    await checkServer(db, databaseUrl);
    return await work(db);
  } finally {
    await db.close();
  }
}

export const applyMigrations = (settings: Settings, log: Log): Promise<string[]> =>
  directly(settings, log, (db) => migrate(db, log));

export async function readMigrationStatus(settings: Settings, log: Log): Promise<MigrationStatus> {
  if (!settings.databaseUrl) requireEmbedded(settings);
  return directly(settings, log, (db) => migrationStatus(db.kysely));
}

/** Opening it would create it. */
function requireEmbedded({ dataDir }: Settings): void {
  if (!existsSync(dataDir)) throw new Error(`There is no embedded database in ${dataDir}.`);
}

/** Without DATABASE_URL, the script for an empty database. */
export const readMigrationScript = (settings: Settings, log: Log): Promise<string> =>
  settings.databaseUrl ? directly(settings, log, migrationScript) : migrationScript();

/** Leaves the database ready for this release, or says why it is not. */
export async function prepareSchema(db: Database, settings: Settings, log: Log): Promise<void> {
  await checkServer(db, settings.databaseUrl);
  if (settings.migrate) {
    const applied = await (settings.directDatabaseUrl ? applyMigrations(settings, log) : migrate(db, log));
    if (applied.length > 0) log.info({ migrations: applied.length }, "migrated");
  }
  const { pending, newer } = await migrationStatus(db.kysely);
  if (pending.length > 0)
    throw new Error(`The database lacks migrations, from ${pending[0]} on. Run \`ticketq migrate\` first.`);
  if (newer.length > 0) log.info({ newer }, "running on the schema of a later release");
  for (const sequence of await repairSequences(db))
    log.warn({ sequence }, "moved a sequence past the ids in use");
}

/** Copies the embedded database, whose content stays as it is, into Postgres. Gives the number of tickets. */
export async function copyEmbedded(settings: Settings, log: Log): Promise<number> {
  if (!settings.databaseUrl) throw new Error("Set DATABASE_URL to the database to copy into.");
  requireEmbedded(settings);
  return directly({ ...settings, databaseUrl: undefined, directDatabaseUrl: undefined }, log, (source) =>
    directly(settings, log, async (target) => {
      await Promise.all([migrate(source, log), migrate(target, log)]);
      return copyDatabase(source, target);
    }),
  );
}
