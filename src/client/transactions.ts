import { badInput, raisedIn } from "../model/errors.ts";
import type { ParentInput } from "./generated.ts";
import type { TicketInput } from "./types.ts";

/**
 * A connection to ticketq's Postgres database, inside a transaction of the caller's. A `pg` client is one as it is.
 * The text has the placeholder `$1` once, and the one value is a string.
 */
export interface Transaction {
  query(text: string, values: [string]): PromiseLike<{ rows: readonly unknown[] }>;
}

/** Only the commit can tell which ticket takes the payload of a REPLACE or DEBOUNCE, so then there is no id. */
export interface CreatedInTransaction {
  id: string | null;
  duplicate: boolean;
}

// The value is sent and read as text, so that no driver converts it on the way.
const createStatement = `
  select json_agg(created)::text as answer
  from json_to_record($1::text::json) given (inputs text, queue text, request text, lease text, step text),
    ticketq.create_ticket_batch(given.inputs::json, given.queue, given.request, given.lease, given.step) created`;
const completeStatement = `
  select ticketq.complete_ticket(given.lease, given.result::json)::text as answer
  from json_to_record($1::text::json) given (lease text, result text)`;

export async function createIn(
  transaction: Transaction,
  given: TicketInput[],
  { queue, requestId, parent }: { queue: string; requestId?: string; parent?: ParentInput },
): Promise<CreatedInTransaction[]> {
  // Postgres cannot look into JSON that holds U+0000, as these two may.
  const inputs = given.map(({ payload, metadata, ...fields }) => ({
    ...fields,
    payloadText: JSON.stringify(payload),
    metadataText: JSON.stringify(metadata),
  }));
  const answer = await run(transaction, createStatement, {
    inputs: JSON.stringify(inputs),
    queue,
    request: requestId,
    ...parent,
  });
  return JSON.parse(answer ?? "[]");
}

export async function completeIn(transaction: Transaction, lease: string, result: unknown): Promise<void> {
  await run(transaction, completeStatement, { lease, result: JSON.stringify(result) });
}

async function run(transaction: Transaction, text: string, value: object): Promise<string | null> {
  if (typeof transaction?.query !== "function")
    throw badInput("transaction", "must be a pg client, or have its method query(text, values)");
  if ("idleCount" in transaction)
    throw badInput(
      "transaction",
      "is a pool, whose queries commit on their own. Give the client that began the transaction",
    );
  try {
    const { rows } = await transaction.query(text, [JSON.stringify(value)]);
    if (!Array.isArray(rows))
      throw badInput("transaction", "must have a method query that resolves to { rows }");
    return (rows[0] as { answer: string | null }).answer;
  } catch (error) {
    // Drizzle wraps Postgres's error in one of its own.
    throw raisedIn(error) ?? raisedIn(Object(error).cause) ?? error;
  }
}
