import { type Kysely, sql } from "kysely";
import type { Instant } from "../model/ticket.ts";
import type { Tables } from "./tables.ts";

export async function readClock(kysely: Kysely<Tables>): Promise<Instant> {
  return (await kysely.selectNoFrom(sql<Instant>`now()`.as("now")).executeTakeFirstOrThrow()).now;
}
