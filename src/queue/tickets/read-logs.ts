import type { Database } from "../../db/database.ts";
import { checkRange } from "../../model/checks.ts";
import { limits } from "../../model/limits.ts";
import type { LogLine } from "../../model/ticket.ts";

/** A ticket's latest log lines, oldest first. */
export async function readLogs(
  db: Database,
  insertionId: number,
  last: number,
  after: number,
): Promise<LogLine[]> {
  checkRange("last", last, 0, limits.logLines);
  const lines = await db.kysely
    .selectFrom("logLines")
    .select(["line as number", "at", "attempt", "message"])
    .where("ticketId", "=", insertionId)
    .where("line", ">", after)
    .orderBy("line", "desc")
    .limit(last)
    .execute();
  return lines.reverse();
}
