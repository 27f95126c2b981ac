import type pg from "pg";
import type { Log } from "../model/log.ts";
import { connect, type Database } from "./database.ts";

export interface DatabaseSettings {
  databaseUrl?: string | undefined;
  directDatabaseUrl?: string | undefined;
  dataDir: string;
  memory?: boolean | undefined;
  poolSize: number;
}

export function connectionTo(url: string): pg.ClientConfig {
  return {
    connectionString: url,
    fallback_application_name: "ticketq",
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
  };
}

/** Postgres when there is a URL; otherwise the embedded database, behind the same pool and SQL. */
export async function openDatabase(settings: DatabaseSettings, log: Log): Promise<Database> {
  if (settings.databaseUrl) {
    return connect({ ...connectionTo(settings.databaseUrl), max: settings.poolSize }, log);
  }
  const { openEmbedded, openInMemory } = await import("./embedded/open-embedded.ts");
  const { stream, close } = await (settings.memory ? openInMemory() : openEmbedded(settings.dataDir));
  return connect({ stream, max: 1, idleTimeoutMillis: 0, user: "postgres", ssl: false }, log, close);
}
