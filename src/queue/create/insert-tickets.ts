import { onlyRow } from "../../db/database.ts";
import { column, defineFunction } from "../../db/define-function.ts";
import { hexArray, integerArray, jsonArray, smallintArray, text, textArray } from "../../db/sql-types.ts";
import { splitAnswers } from "../../model/batcher.ts";
import type { Instant, Ticket, TicketInput } from "../../model/ticket.ts";
import type { OptionalValues } from "../../model/ticket-fields.ts";
import { formatTicketId } from "../../model/ticket-id.ts";
import { type Operation, type Step, step } from "../dispatch/dispatcher.ts";
import { randomSecret } from "../dispatch/random-hex.ts";
import type { Request } from "../dispatch/request-ids.ts";
import type { CheckedInput } from "./check-input.ts";

export interface CreateCall {
  inputs: CheckedInput[];
  request: Request | undefined;
}

export const createColumns = {
  ids: column<number[]>(),
  holders: column<number[] | null>(),
  /** By insertion id, the fields in which a key's holder, or a BLOCKED ticket, may differ from the input. */
  holderDetails: column<Record<number, Partial<Ticket>> | null>(),
  createdAt: column<Instant>(),
  maxAttempts: column<number>(),
  defaultTimeoutMs: column<number | null>(),
  bands: column<string[] | null>(),
};

export const createArguments = {
  queue: text,
  secrets: hexArray,
  names: textArray,
  payloads: jsonArray,
  options: jsonArray,
  digests: textArray,
  fingerprints: textArray,
};

const createTickets = defineFunction(
  "create_tickets",
  { ...createArguments, priorities: smallintArray, callSizes: integerArray },
  createColumns,
);

export const insertTickets: Operation<CreateCall, Ticket[]> = { name: "create", stage: "create", prepare };

/** A create with keys may lock rows of other tickets, so it shares no round trip with other work on its queue. */
export const insertKeyedTickets: Operation<CreateCall, Ticket[]> = { name: "create with keys", prepare };

/**
 * A batch that is refused is sent again in parts. Calls that will probably be refused therefore get a lane of their own,
 * so that a tenant which keeps sending to its full group does not slow down the others.
 */
export const insertIntoFullGroup: Operation<CreateCall, Ticket[]> = {
  name: "create in a full group",
  isolated: true,
  prepare,
};

/** Stores the tickets of several calls in one statement. The answers are made from what was sent, and not read back. */
function prepare(queue: string, calls: CreateCall[]): Step<Ticket[]> {
  const inputs = ([] as CheckedInput[]).concat(...calls.map((call) => call.inputs));
  const secrets = inputs.map(randomSecret);
  const callSizes = calls.map((call) => call.inputs.length);
  const statement = createTickets({
    queue,
    secrets,
    names: inputs.map(({ input }) => input.name),
    priorities: inputs.map(({ input }) => input.priority),
    payloads: inputs.map((input) => input.payloadText),
    options: inputs.map((input) => input.optionsText),
    digests: calls.map((call) => call.request?.digest),
    fingerprints: calls.map((call) => call.request?.fingerprint),
    callSizes,
  });
  return step([statement], ([rows]) => {
    const tickets = createdTickets(queue, inputs, secrets, onlyRow(rows));
    return { outputs: splitAnswers(tickets, callSizes), moved: tickets.length };
  });
}

export function createdTickets(
  queue: string,
  inputs: CheckedInput[],
  secrets: string[],
  row: typeof createColumns,
): Ticket[] {
  return inputs.map((input, index) => {
    const ticket = newTicket(queue, input, secrets[index] ?? "", row, index);
    const holder = row.holderDetails?.[row.holders?.[index] ?? ticket.insertionId];
    return holder ? { ...ticket, ...holder, duplicate: holder.insertionId !== ticket.insertionId } : ticket;
  });
}

/** A ticket shows its optional fields as they were given, except for the two that the database fills in. */
function optionalFieldsOf(
  input: TicketInput,
  { createdAt, defaultTimeoutMs }: typeof createColumns,
): OptionalValues {
  if (defaultTimeoutMs === null && input.ttlMs == null) return input;
  const expiresAt = input.ttlMs == null ? input.expiresAt : createdAt + input.ttlMs;
  return { ...input, timeoutMs: input.timeoutMs ?? defaultTimeoutMs, expiresAt };
}

function newTicket(
  queue: string,
  { input }: CheckedInput,
  secret: string,
  row: typeof createColumns,
  index: number,
): Ticket {
  const insertionId = row.ids[index] ?? 0;
  const askedFor = Math.max(row.createdAt + (input.delayMs ?? 0), input.runAt ?? 0);
  const runAt = input.maxDelayMs == null ? askedFor : Math.min(askedFor, row.createdAt + input.maxDelayMs);
  return {
    id: formatTicketId(secret, insertionId),
    insertionId,
    queue,
    name: input.name,
    priority: input.priority ?? 0,
    payload: input.payload ?? null,
    state: runAt > row.createdAt ? "SCHEDULED" : "WAITING",
    optionalFields: optionalFieldsOf(input, row),
    band: row.bands?.[index] ?? null,
    attempt: 0,
    maxAttempts: input.maxAttempts ?? row.maxAttempts,
    createdAt: row.createdAt,
    runAt,
    startedAt: null,
    worker: null,
    leaseExpiresAt: null,
    finishedAt: null,
    result: null,
    progress: null,
  };
}
