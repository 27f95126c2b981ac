import type { BulkResult, Client, Selection, TicketState } from "../../client/index.ts";
import { finishedStates, unfinishedStates } from "../../model/states.ts";
import { type FormValues, missing } from "../forms/form-values.ts";
import type { Listing } from "./tickets.ts";
import { may, type Viewer } from "./viewer.ts";

/** Something that an operator does to one ticket or to many. */
export interface Change {
  /** Such as "Cancel" and "all", or "Run", "all" and "now". */
  verb: string;
  ending?: string;
  done: string;
  effect: string;
  states: readonly TicketState[];
  destroys?: boolean;
  apply(client: Client, selection: Selection, values: FormValues): Promise<BulkResult>;
}

export const requeue: Change = {
  verb: "Requeue",
  done: "Requeued",
  effect: "A requeued ticket runs again from its old place, with fresh attempts.",
  states: finishedStates,
  apply: (client, selection) => client.requeueTickets(selection),
};

export const reprioritize: Change = {
  verb: "Reprioritize",
  done: "Reprioritized",
  effect: "The old priority is not kept.",
  states: unfinishedStates,
  apply: (client, selection, values) =>
    client.reprioritizeTickets({ ...selection, priority: values.whole("priority") ?? missing("priority") }),
};

const cancel: Change = {
  verb: "Cancel",
  done: "Cancelled",
  effect:
    "A cancelled ticket is not served, and a worker that holds it loses its lease. Its children and dependents are cancelled too.",
  states: unfinishedStates,
  destroys: true,
  apply: (client, selection) => client.cancelTickets(selection),
};

const changes: Change[] = [
  requeue,
  {
    verb: "Run",
    ending: "now",
    done: "Brought forward",
    effect: "Its delay or backoff ends, and it joins the line in its usual place.",
    states: ["SCHEDULED"],
    apply: (client, selection) => client.rescheduleTickets(selection),
  },
  {
    verb: "Move",
    ending: "to front",
    done: "Moved",
    effect:
      "It becomes due, and goes first in its band whatever its priority. In a strict group it keeps its turn.",
    states: ["SCHEDULED", "WAITING"],
    apply: (client, selection) => client.moveTicketsToFront(selection),
  },
  reprioritize,
  cancel,
  {
    verb: "Delete",
    done: "Deleted",
    effect: "A deleted ticket is gone for good, with its result and logs.",
    states: finishedStates,
    destroys: true,
    apply: (client, selection) => client.purgeTickets(selection),
  },
];

export function legalChanges(viewer: Viewer, { state, where }: Listing): Change[] {
  const allowed = may(viewer, "ADMIN") ? changes : may(viewer, "PRODUCER") && where.ids ? [cancel] : [];
  return allowed.filter(({ states }) => states.includes(state));
}
