import { hash } from "node:crypto";
import { sql } from "kysely";
import type { Database } from "../../db/database.ts";
import { afterCommit } from "../../db/errors.ts";
import type { Caller } from "../../model/caller.ts";
import { checkText, type Maybe } from "../../model/checks.ts";
import { errorFor } from "../../model/errors.ts";
import type { InputPath } from "../../model/input-path.ts";
import type { Ticket } from "../../model/ticket.ts";
import { readRepeated } from "../tickets/read-tickets.ts";

/** A call that carries a requestId. `ticketq.requests` stores its digest and fingerprint. */
export interface Request {
  digest: string;
  fingerprint: string;
  caller: Caller;
}

/** A requestId belongs to one API key, operation and queue. */
export function digestOf(
  caller: Caller,
  operation: string,
  queue: string,
  requestId: string,
  encoding: "base64" | "hex",
): string {
  checkText("requestId", requestId);
  return hash("sha256", `${caller.grant.id} ${operation} ${queue} ${requestId}`, encoding);
}

export function identifyRequest(
  caller: Caller,
  operation: string,
  { queue, requestId }: { queue: string; requestId?: Maybe<string> },
  describeArguments: () => string,
): Request | undefined {
  if (requestId == null) return undefined;
  return {
    digest: digestOf(caller, operation, queue, requestId, "base64"),
    fingerprint: hash("sha256", describeArguments(), "base64"),
    caller,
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
    .select(["fingerprint", "duplicates", sql<number[]>`to_json(ticket_ids)`.as("ids")])
    .where("digest", "=", request.digest)
    .executeTakeFirst();
  if (!first) return undefined;
  if (first.fingerprint !== request.fingerprint) {
    throw errorFor("REQUEST_ID_REUSED", "requestId was already used with other arguments.", {
      path: ["requestId"],
    });
  }
  return answerRepeat(db, request.caller, first, ["requestId"]);
}

/** The tickets of an earlier call as they are now. `path` names the argument that made this call a repeat. */
export async function answerRepeat(
  db: Database,
  caller: Caller,
  first: { ids: number[]; duplicates?: boolean[] | null },
  path: InputPath,
): Promise<Ticket[]> {
  const found = await afterCommit(() => db.lookUp(caller, () => readRepeated(db, first.ids)));
  const tickets = first.ids.map((id, index) => {
    const ticket = found.get(id);
    return ticket && { ...ticket, duplicate: first.duplicates?.[index] ?? false };
  });
  if (tickets.every((ticket) => ticket !== undefined)) return tickets;
  const survivors = tickets.map((ticket) => (ticket ? { id: ticket.id, duplicate: ticket.duplicate } : null));
  throw errorFor(
    "TICKETS_GONE",
    "The call was applied before, but some of its tickets have since been deleted or have outgrown one answer.",
    { path, applied: true, tickets: survivors },
  );
}

/** Records that a call got no tickets. If another try with its requestId got some meanwhile, it gives those instead. */
export async function rememberEmptyRequest(db: Database, request: Request): Promise<Ticket[]> {
  await db.kysely
    .insertInto("requests")
    .values({ digest: request.digest, fingerprint: request.fingerprint, ticketIds: [] })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  return (await recallRequest(db, request)) ?? [];
}
