import { onlyRow } from "../../db/database.ts";
import { column, defineFunction } from "../../db/define-function.ts";
import { afterCommit, retryOnLockConflict } from "../../db/errors.ts";
import { enumArray, integer, text } from "../../db/sql-types.ts";
import { badInput, errorFor } from "../../model/errors.ts";
import { jsonText } from "../../model/json-text.ts";
import type { TicketState } from "../../model/states.ts";
import type { Ticket } from "../../model/ticket.ts";
import type { Store } from "../dispatch/store.ts";
import type { TicketReader } from "./read-tickets.ts";

const updatePayload = defineFunction(
  "update_ticket",
  { queue: text, ticket: integer, states: enumArray, newPayload: text },
  { value: column<boolean>() },
);

const editable: TicketState[] = ["BLOCKED", "SCHEDULED", "WAITING", "FAILED"];

/** Replaces the payload of a ticket that waits, or of a dead letter, and gives the ticket as it then is. */
export async function updateTicket(
  { db, notifier, readTicket }: Store & { readTicket: TicketReader },
  { id, queue, insertionId }: Ticket,
  payload: unknown,
): Promise<Ticket | null> {
  // A variable that was not sent would otherwise erase the payload.
  if (payload === undefined)
    throw badInput("payload", "is missing. To remove the payload, pass null", "MISSING_VALUE");
  const call = updatePayload({
    queue,
    ticket: insertionId,
    states: editable,
    newPayload: jsonText("payload", payload),
  });
  if (!onlyRow(await retryOnLockConflict(() => db.call(call))).value)
    throw errorFor("WRONG_STATE", "Only a ticket that waits, or a dead letter, can be updated.", {
      path: ["id"],
    });
  notifier.changed(queue);
  return afterCommit(() => readTicket(id));
}
