import type { Expression, Kysely } from "kysely";
import type { Database } from "../../db/database.ts";
import { column, defineFunction } from "../../db/define-function.ts";
import { loader } from "../../db/loader.ts";
import { boolean, idArray, integer } from "../../db/sql-types.ts";
import type { Tables } from "../../db/tables.ts";
import { limits } from "../../model/limits.ts";
import type { TicketState } from "../../model/states.ts";
import type { CancelReason, Instant } from "../../model/ticket.ts";
import type { OptionalValues } from "../../model/ticket-fields.ts";
import { insertionIdOf } from "../../model/ticket-id.ts";

const columns = {
  id: column<string>(),
  insertionId: column<number>(),
  queue: column<string>(),
  name: column<string>(),
  priority: column<number>(),
  payload: column<unknown>(),
  optionalFields: column<OptionalValues | null>(),
  state: column<TicketState>(),
  band: column<string | null>(),
  bandNumber: column<number>(),
  rank: column<number>(),
  attempt: column<number>(),
  maxAttempts: column<number>(),
  createdAt: column<Instant>(),
  runAt: column<Instant>(),
  startedAt: column<Instant | null>(),
  worker: column<string | null>(),
  leaseExpiresAt: column<Instant | null>(),
  finishedAt: column<Instant | null>(),
  result: column<unknown>(),
  resultError: column<string | null>(),
  cancelReason: column<CancelReason | null>(),
  progress: column<unknown>(),
  /** What it adds to an answer. */
  bytes: column<number>(),
};

export type StoredTicket = typeof columns;

const readTicketRows = defineFunction(
  "read_tickets",
  { ids: idArray, maxBytes: integer, countingFailures: boolean },
  columns,
);

/** A ticket is at most three values large, so reading this far shows whether an answer's tickets were cut short. */
const pastOneAnswer = limits.answerBytes + 3 * limits.valueBytes;

/** The tickets with these insertion ids, in that order. It stops once they are more than one answer may hold. */
export async function readTickets(
  kysely: Kysely<Tables>,
  ids: number[] | Expression<unknown>,
): Promise<StoredTicket[]> {
  return (
    await readTicketRows.query({ ids, maxBytes: pastOneAnswer, countingFailures: true }).execute(kysely)
  ).rows;
}

/**
 * The tickets that answer a repeated call, by insertion id. Their payloads fitted in one answer the first time, when
 * failures did not count either. Their results may have grown since, so those past twice an answer are left out.
 */
export async function readRepeated(db: Database, ids: number[]): Promise<Map<number, StoredTicket>> {
  const tickets = await db.call(
    readTicketRows({ ids: [...new Set(ids)], maxBytes: 2 * limits.answerBytes, countingFailures: false }),
  );
  return new Map(tickets.map((ticket) => [ticket.insertionId, ticket]));
}

export type TicketReader = (id: string) => Promise<StoredTicket | null>;

/** Reads a ticket by its UUID. */
export function ticketReader(db: Database): TicketReader {
  const load = loader(async (insertionIds: number[]) => {
    const tickets = await readTickets(db.kysely, insertionIds);
    const cutShort = tickets.reduce((sum, ticket) => sum + ticket.bytes, 0) > limits.answerBytes;
    const found = new Map(tickets.map((ticket) => [ticket.insertionId, ticket]));
    return { get: (id) => found.get(id) ?? (cutShort ? ("unread" as const) : null) };
  });

  return async function read(id) {
    const ticket = await load(insertionIdOf(id));
    // What did not fit in one statement's answer joins the next.
    if (ticket === "unread") return read(id);
    return ticket?.id === id ? ticket : null;
  };
}
