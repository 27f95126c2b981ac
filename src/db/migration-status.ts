import { readdir, readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Kysely, sql } from "kysely";
import { checksum } from "./installed-functions.ts";
import { release } from "./release.ts";
import type { Tables } from "./tables.ts";

const folder = fileURLToPath(new URL("../../migrations/", import.meta.url));

/** The last step of an upgrade, after the numbered files. */
export const functionsStep = `functions_${checksum}`;

export interface MigrationStatus {
  applied: string[];
  pending: string[];
  /** Applied by a later release. This one keeps running on that schema, and migrates nothing. */
  newer: string[];
}

export async function migrationNames(): Promise<string[]> {
  const files = (await readdir(folder)).filter((file) => file.endsWith(".sql"));
  return files.map((file) => basename(file, ".sql")).sort();
}

export const readMigration = (name: string): Promise<string> => readFile(join(folder, `${name}.sql`), "utf8");

async function rowsIfPresent<Row>(kysely: Kysely<Tables>, table: string): Promise<Row[]> {
  const { rows } = await sql`select where to_regclass(${`ticketq.${table}`}) is not null`.execute(kysely);
  if (rows.length === 0) return [];
  return (await sql<Row>`select * from ${sql.id("ticketq", table)} order by 1`.execute(kysely)).rows;
}

/** Throws if this release can neither run on the database nor upgrade it. */
export async function migrationStatus(kysely: Kysely<Tables>): Promise<MigrationStatus> {
  const known = await migrationNames();
  const sets = await rowsIfPresent<{ checksum: string; release: string }>(kysely, "function_sets");
  const applied = (await rowsIfPresent<{ name: string }>(kysely, "migrations")).map(({ name }) => name);
  const newer = applied.filter((name) => name > (known.at(-1) ?? ""));
  const pending = known.filter((name) => !applied.includes(name));
  if (newer.length > 0 && pending.length > 0) {
    throw new Error(
      `The database has the migration ${newer[0]} but not ${pending[0]}, so no release of ticketq made it.`,
    );
  }
  if (sets.some((set) => set.checksum === checksum))
    return { applied: [...applied, functionsStep], newer, pending };

  // Installing now would put this release's create_ticket in place of the later one's.
  const later = sets.find((set) => set.release.localeCompare(release, "en", { numeric: true }) > 0);
  if (later || newer.length > 0) {
    throw new Error(
      `The database belongs to a later release of ticketq (${later?.release ?? newer.at(-1)}), and does not hold the functions of this one (${release}). Run that release.`,
    );
  }
  return { applied, newer, pending: [...pending, functionsStep] };
}
