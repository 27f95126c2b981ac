import { Command, Option } from "commander";
import type { Log } from "../model/log.ts";
import { note } from "./common/output.ts";
import { readSettings, withSettings } from "./server-flags.ts";

export function migrateCommand(): Command {
  const command = new Command("migrate")
    .description("bring the database's schema up to date")
    .addOption(new Option("--status", "list the migrations, and change nothing").conflicts("sql"))
    .option("--sql", "print the pending migrations as a script (all of them without DATABASE_URL)")
    .addOption(
      new Option("--from-embedded", "then copy the embedded database into DATABASE_URL").conflicts([
        "sql",
        "status",
      ]),
    );
  return withSettings(command, ["databaseUrl", "directDatabaseUrl", "dataDir"]).action(migrate);
}

const say = (_fields: object, message: string): void => note(`ticketq: ${message}`);
const log: Log = { info: say, warn: say, error: say };

async function migrate({ status, sql, fromEmbedded, ...flags }: Record<string, unknown>): Promise<void> {
  const settings = await readSettings(flags);
  const { applyMigrations, copyEmbedded, readMigrationScript, readMigrationStatus } = await import(
    "../server/migrations.ts"
  );
  if (sql) {
    process.stdout.write(await readMigrationScript(settings, log));
  } else if (fromEmbedded) {
    console.log(
      `Copied ${await copyEmbedded(settings, log)} tickets, with their queues, events, keys, schedules and cache.`,
    );
  } else if (status) {
    const { applied, pending } = await readMigrationStatus(settings, log);
    for (const name of applied) console.log(`applied  ${name}`);
    for (const name of pending) console.log(`pending  ${name}`);
  } else {
    const { length } = await applyMigrations(settings, log);
    console.log(
      length > 0 ? `Applied ${length} migration${length > 1 ? "s" : ""}.` : "The database is up to date.",
    );
  }
}
