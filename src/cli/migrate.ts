import { Command, Option } from "commander";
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

async function migrate({ status, sql, fromEmbedded, ...flags }: Record<string, unknown>): Promise<void> {
  const settings = await readSettings(flags);
  const { applyMigrations, copyEmbedded, readMigrationScript, readMigrationStatus } = await import(
    "../server/migrations.ts"
  );
  if (sql) {
    process.stdout.write(await readMigrationScript(settings, console));
  } else if (fromEmbedded) {
    console.log(
      `Copied ${await copyEmbedded(settings, console)} tickets, with their queues, events, keys, schedules and cache.`,
    );
  } else if (status) {
    const { applied, pending } = await readMigrationStatus(settings, console);
    for (const name of applied) console.log(`applied  ${name}`);
    for (const name of pending) console.log(`pending  ${name}`);
  } else {
    const { length } = await applyMigrations(settings, console);
    console.log(
      length > 0 ? `Applied ${length} migration${length > 1 ? "s" : ""}.` : "The database is up to date.",
    );
  }
}
