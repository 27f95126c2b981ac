import pg from "pg";
import { expect, onTestFinished } from "vitest";
import { withInstalledNames } from "../../src/db/installed-functions.ts";
import { query } from "./databases.ts";

/** A connection inside a transaction, closed when the test ends. */
export async function openTransaction(url: string, isolation = "read committed") {
  const client = new pg.Client(url);
  await client.connect();
  onTestFinished(() => client.end());
  const run = async (text: string, values?: unknown[]) =>
    (await client.query(withInstalledNames(text), values)).rows;
  await run(`begin isolation level ${isolation}`);
  return run;
}

/** Resolves once this many statements of the database are waiting for a lock. */
export async function untilBlocked(url: string, statements = 1): Promise<void> {
  const blocked =
    "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";
  await expect.poll(async () => (await query(url, blocked)).length).toBeGreaterThanOrEqual(statements);
}
