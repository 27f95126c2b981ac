import { hash } from "node:crypto";
import { sql } from "kysely";
import type { Database } from "../db/database.ts";
import type { Caller } from "../model/caller.ts";
import { checkText, type Maybe } from "../model/checks.ts";
import { TicketqError } from "../model/errors.ts";
import type { Ticket } from "../model/ticket.ts";
import { readRepeated } from "./read-tickets.ts";

/** A call that carries a requestId, as `ticketq.requests` stores it. */
export interface Request {
  digest: string;
  fingerprint: string;
}

export function identifyRequest(
  caller: Caller,
  operation: string,
  { queue, requestId }: { queue: string; requestId?: Maybe<string> },
  describeArguments: () => string,
): Request | undefined {
  if (requestId == null) return undefined;
  checkText("requestId", requestId);
  return {
    digest: hash("sha256", `${caller.grant.id} ${operation} ${queue} ${requestId}`, "base64"),
    fingerprint: hash("sha256", describeArguments(), "base64"),
  };
}

/** The first call's tickets as they are now, or undefined if there was no such call. */
export async function recallRequest(
  db: Database,
  request: Request | undefined,
): Promise<Ticket[] | undefined> {
  if (!request) return undefined;
  const first = await db.kysely
    .selectFrom("requests")
    .select(["fingerprint", sql<number[]>`to_json(ticket_ids)`.as("ids")])
    .where("digest", "=", request.digest)
    .executeTakeFirst();
  if (!first) return undefined;
  if (first.fingerprint !== request.fingerprint) {
    throw new TicketqError("CONFLICT", "requestId was already used with other arguments.");
  }
  const tickets = await readRepeated(db, first.ids);
  return first.ids.map((id) => {
    const ticket = tickets.get(id);
    if (!ticket)
      throw new TicketqError(
        "CONFLICT",
        "requestId was already used, and its tickets have been deleted or have outgrown one answer.",
      );
    return ticket;
  });
}

/** Records that a call got no tickets, unless its twin got some in the meantime: then it gives those. */
export async function rememberEmptyRequest(db: Database, request: Request): Promise<Ticket[]> {
  await db.kysely
    .insertInto("requests")
    .values({ ...request, ticketIds: [] })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  return (await recallRequest(db, request)) ?? [];
}
