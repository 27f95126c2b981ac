import type { Caller } from "../../model/caller.ts";
import { TicketqError } from "../../model/errors.ts";
import type { Ticket } from "../../model/ticket.ts";
import { checkInput } from "../create/check-input.ts";
import { createTickets } from "../create/create-tickets.ts";
import type { Store } from "../dispatch/store.ts";
import { readSchedule } from "./schedules.ts";

/** Creates a ticket from a schedule's template, as any caller could. The schedule itself is not touched. */
export async function runSchedule(store: Store, caller: Caller, name: string): Promise<Ticket | undefined> {
  const { queue, ticket } = await store.db.lookUp(caller, () => readSchedule(store.db, caller.grant, name));
  try {
    return (await createTickets(store, caller, "runSchedule", [checkInput(ticket)], { queue, waitMs: 0 }))[0];
  } catch (error) {
    // The caller gave no inputs for the error to point at.
    throw error instanceof TicketqError ? error.with({ path: undefined }) : error;
  }
}
