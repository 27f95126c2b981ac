import {
  hexArray,
  instantArray,
  integerArray,
  jsonArray,
  smallintArray,
  textArray,
} from "../../db/arrays.ts";
import type { Arguments } from "../../db/carpool.ts";
import { onlyRow } from "../../db/database.ts";
import type { Cancellation } from "../../model/caller.ts";
import type { Instant, Ticket } from "../../model/ticket.ts";
import { formatTicketId } from "../../model/ticket-id.ts";
import type { ClaimAlong } from "../dequeue/claim-tickets.ts";
import { randomSecret } from "../dispatch/random-hex.ts";
import type { Request } from "../dispatch/request-ids.ts";
import type { Store } from "../dispatch/store.ts";
import type { CheckedInput } from "./check-input.ts";

export interface CreateCall {
  drafts: CheckedInput[];
  request: Request | undefined;
  cancellation: Cancellation;
}

interface Row {
  ids: number[];
  holders: number[] | null;
  /** By insertion id, the fields in which a key's holder may differ from the input. */
  holder_details: Record<number, Partial<Ticket>> | null;
  created_at: Instant;
  max_attempts: number;
  bands: string[] | null;
}

/** Stores the tickets of several calls in one statement, and answers from what was sent. */
export async function insertTickets(
  store: Store,
  claimAlong: ClaimAlong,
  queue: string,
  calls: CreateCall[],
): Promise<Ticket[][]> {
  const drafts = ([] as CheckedInput[]).concat(...calls.map((call) => call.drafts));
  const secrets = drafts.map(randomSecret);
  const values: Arguments = [
    queue,
    hexArray(secrets),
    textArray(drafts.map(({ input }) => input.name)),
    smallintArray(drafts.map(({ input }) => input.priority)),
    jsonArray(drafts.map((draft) => draft.payloadText)),
    textArray(drafts.map(({ input }) => input.key)),
    textArray(drafts.map(({ input }) => input.group)),
    integerArray(drafts.map(({ input }) => input.delayMs)),
    instantArray(drafts.map(({ input }) => input.runAt)),
    instantArray(drafts.map(({ input }) => input.deadline)),
    integerArray(drafts.map(({ input }) => input.maxAttempts)),
    textArray(calls.map((call) => call.request?.digest)),
    textArray(calls.map((call) => call.request?.fingerprint)),
    integerArray(calls.map((call) => call.drafts.length)),
  ];
  // Keys are locked before the limit lock that a claim may want, which is the wrong order.
  const along = drafts.every(({ input }) => input.key == null) && claimAlong<Row>(values);
  const row = onlyRow(await (along || store.db.call<Row>("create_tickets", values, drafts.length)));
  store.notifier.changed(queue);
  store.meter.batch("create_tickets", drafts.length);

  const tickets = drafts.map((draft, index): Ticket => {
    const ticket = newTicket(queue, draft, secrets[index] ?? "", row, index);
    const holder = row.holder_details?.[row.holders?.[index] ?? 0];
    return holder ? { ...ticket, ...holder, duplicate: holder.insertionId !== ticket.insertionId } : ticket;
  });

  let end = 0;
  return calls.map(({ drafts: { length } }) => {
    end += length;
    return tickets.slice(end - length, end);
  });
}

function newTicket(queue: string, { input }: CheckedInput, secret: string, row: Row, index: number): Ticket {
  const insertionId = row.ids[index] ?? 0;
  const runAt = Math.max(row.created_at + (input.delayMs ?? 0), input.runAt ?? 0);
  return {
    id: formatTicketId(secret, insertionId),
    insertionId,
    queue,
    name: input.name,
    priority: input.priority ?? 0,
    payload: input.payload ?? null,
    state: runAt > row.created_at ? "SCHEDULED" : "WAITING",
    key: input.key ?? null,
    group: input.group ?? null,
    band: row.bands?.[index] ?? null,
    attempt: 0,
    maxAttempts: input.maxAttempts ?? row.max_attempts,
    createdAt: row.created_at,
    runAt,
    deadline: input.deadline ?? null,
    worker: null,
    leaseExpiresAt: null,
    finishedAt: null,
    result: null,
    progress: null,
  };
}
