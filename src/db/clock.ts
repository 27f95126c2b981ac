import { type Kysely, sql } from "kysely";
import type { Instant } from "../model/ticket.ts";
import type { Database } from "./database.ts";
import { loader } from "./loader.ts";
import type { Tables } from "./tables.ts";

export async function readClock(kysely: Kysely<Tables>): Promise<Instant> {
  return (await kysely.selectNoFrom(sql<Instant>`now()`.as("now")).executeTakeFirstOrThrow()).now;
}

/** Reads the clock for callers. However many ask at once, they share a statement. */
export function clockReader(db: Database): () => Promise<Instant> {
  const read = loader<"now", Instant>(async () => {
    const now = await readClock(db.kysely);
    return { get: () => now };
  });
  return () => read("now");
}
