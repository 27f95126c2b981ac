import { onlyRow } from "../../db/database.ts";
import { column, defineFunction } from "../../db/define-function.ts";
import { afterCommit, retryOnLockConflict } from "../../db/errors.ts";
import { integer, text } from "../../db/sql-types.ts";
import { checkText } from "../../model/checks.ts";
import { jsonText } from "../../model/json-text.ts";
import type { Ticket } from "../../model/ticket.ts";
import type { Store } from "../dispatch/store.ts";
import type { TicketReader } from "../tickets/read-tickets.ts";
import { ticketNotFound } from "../tickets/watch-ticket.ts";

const storeSignal = defineFunction(
  "signal_ticket",
  { queue: text, ticket: integer, signal: text, signalValue: text },
  { value: column<boolean>() },
);

/** Stores a signal, and gives the ticket as it then is. */
export async function signalTicket(
  { db, notifier, readTicket }: Store & { readTicket: TicketReader },
  { id, queue, insertionId }: Ticket,
  name: string,
  value: unknown,
): Promise<Ticket | null> {
  checkText("name", name);
  const call = storeSignal({
    queue,
    ticket: insertionId,
    signal: name,
    signalValue: jsonText("value", value),
  });
  if (!onlyRow(await retryOnLockConflict(() => db.call(call))).value) throw ticketNotFound();
  notifier.changed(queue);
  return afterCommit(() => readTicket(id));
}
