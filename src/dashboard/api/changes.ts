import type { BulkResult, Client, TicketFilter, TicketState } from "../../client/index.ts";
import { isFinished } from "../../model/states.ts";
import { may, type Viewer } from "./viewer.ts";

export type Change = "requeue" | "reprioritize" | "cancel";

export interface Target {
  queue: string;
  /** Sent even beside ids, so that a ticket which has moved on since it was shown is left alone. */
  state: TicketState;
  where: TicketFilter;
}

export function legalChanges(viewer: Viewer, { state, where }: Target): Change[] {
  if (may(viewer, "ADMIN")) return isFinished(state) ? ["requeue"] : ["reprioritize", "cancel"];
  return may(viewer, "PRODUCER") && where.ids && !isFinished(state) ? ["cancel"] : [];
}

/** Changes one batch; `more` says whether others match. */
export function changeBatch(
  client: Client,
  change: Change,
  target: Target,
  priority: number,
): Promise<BulkResult> {
  if (change === "reprioritize") return client.reprioritizeTickets({ ...target, priority });
  return change === "cancel" ? client.cancelTickets(target) : client.requeueTickets(target);
}
