import { onlyRow } from "../../db/database.ts";
import { column, defineFunction, type FunctionCall } from "../../db/define-function.ts";
import { afterCommit } from "../../db/errors.ts";
import { integer, text } from "../../db/sql-types.ts";
import { weightOf } from "../../model/batcher.ts";
import { checkText } from "../../model/checks.ts";
import { jsonText } from "../../model/json-text.ts";
import type { Ticket } from "../../model/ticket.ts";
import { batchBytes, type Operation, step } from "../dispatch/dispatcher.ts";
import type { Store } from "../dispatch/store.ts";
import type { TicketReader } from "../tickets/read-tickets.ts";
import { ticketNotFound } from "../tickets/watch-ticket.ts";

const storeSignal = defineFunction(
  "signal_ticket",
  { queue: text, ticket: integer, signal: text, signalValue: text },
  { value: column<boolean>() },
);

/** Concurrent signals to one queue share a commit, with a statement for each. */
const signalling: Operation<FunctionCall<{ value: boolean }>, boolean> = {
  name: "signal",
  prepare: (_, calls) =>
    step(calls, (rows) => ({ outputs: rows.map((own) => onlyRow(own).value), moved: calls.length })),
};

/** Stores a signal, and gives the ticket as it then is. */
export async function signalTicket(
  { dispatcher, readTicket }: Store & { readTicket: TicketReader },
  { id, queue, insertionId }: Ticket,
  name: string,
  value: unknown,
): Promise<Ticket | null> {
  checkText("name", name);
  const signalValue = jsonText("value", value);
  const input = storeSignal({ queue, ticket: insertionId, signal: name, signalValue });
  // A statement costs about as much as ten tickets of a batch.
  const weight = weightOf(10, signalValue?.length ?? 0, batchBytes);
  if (!(await dispatcher.run({ queue, operation: signalling, input }, weight))) throw ticketNotFound();
  return afterCommit(() => readTicket(id));
}
