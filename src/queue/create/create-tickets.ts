import { hash } from "node:crypto";
import { isRolledBack } from "../../db/errors.ts";
import { fullBatch, weightOf } from "../../model/batcher.ts";
import type { Caller } from "../../model/caller.ts";
import { checkIdentifier, checkWait, type Maybe } from "../../model/checks.ts";
import { hasCode, hasReason } from "../../model/errors.ts";
import type { Ticket } from "../../model/ticket.ts";
import { batchBytes } from "../dispatch/dispatcher.ts";
import { identifyRequest, recallRequest, rememberEmptyRequest } from "../dispatch/request-ids.ts";
import type { Store } from "../dispatch/store.ts";
import { checkLinks, type ParentInput } from "../workflows/check-links.ts";
import { createLinkedTickets } from "../workflows/create-linked-tickets.ts";
import { type CheckedInput, describeInputs } from "./check-input.ts";
import { checkWithinGroups } from "./check-within-groups.ts";
import { insertIntoFullGroup, insertKeyedTickets, insertTickets } from "./insert-tickets.ts";

export interface CreateOptions {
  queue: string;
  waitMs: number;
  requestId?: Maybe<string>;
  parent?: Maybe<ParentInput>;
}

/** The same text for calls whose tickets are in the same groups of one queue. */
function groupsKey(queue: string, inputs: CheckedInput[]): string {
  return hash(
    "sha256",
    JSON.stringify([queue, ...new Set(inputs.map(({ input }) => input.group).sort())]),
    "base64",
  );
}

/** `field` is the API's field that was called, since a requestId belongs to one. */
export async function createTickets(
  store: Store,
  caller: Caller,
  field: "createTicket" | "createTickets" | "runSchedule",
  inputs: CheckedInput[],
  options: CreateOptions,
): Promise<Ticket[]> {
  const { db, dispatcher, waitLists, fullGroups } = store;
  const { queue, waitMs, parent } = options;
  checkIdentifier("queue", queue);
  checkWait(waitMs);
  if (caller.grant.groups) checkWithinGroups(caller.grant, inputs);
  const links = checkLinks(inputs, parent);
  // With a parent, the step's name is what makes a call a repeat.
  const request = parent ? undefined : identifyRequest(caller, field, options, () => describeInputs(inputs));
  if (inputs.length === 0 && !parent) return request ? rememberEmptyRequest(db, request) : [];

  const usualOperation = inputs.some(({ input }) => input.key != null) ? insertKeyedTickets : insertTickets;
  const bytes = inputs.reduce(
    (sum, { payloadText, optionsText }) => sum + (payloadText?.length ?? 0) + (optionsText?.length ?? 0),
    0,
  );
  const weight = weightOf(inputs.length, bytes, batchBytes);

  function send(): Promise<Ticket[]> {
    if (links) return createLinkedTickets(store, caller, queue, { inputs, request, ...links }, weight);
    const operation =
      fullGroups.size > 0 && fullGroups.has(groupsKey(queue, inputs)) ? insertIntoFullGroup : usualOperation;
    const inserted = dispatcher.run(
      { queue, operation, input: { inputs, request } },
      weight,
      caller.cancellation,
    );
    // Claims that wait on this replica join the same round trip, so a new ticket reaches its worker after one commit.
    if (operation.stage) waitLists.wake(queue, "claim");
    return inserted;
  }

  async function insert(): Promise<Ticket[]> {
    try {
      return await send();
    } catch (error) {
      // Repeats are rare, so a call is tried first, and its requestId is looked up only if it is refused.
      const first = isRolledBack(error) && (await recallRequest(db, request));
      if (first) return first;
      if (hasReason(error, "GROUP_FULL")) fullGroups.set(groupsKey(queue, inputs), true);
      throw error;
    }
  }

  if (waitMs === 0) return insert();
  let full: unknown;
  const tickets = await waitLists.wait(queue, "room", {
    attempt: () =>
      insert().catch((error: unknown) => {
        if (!hasCode(error, "QUEUE_FULL")) throw error;
        full = error;
        return undefined;
      }),
    // Waiting creates are tried one by one, since a batch of them would be refused whole.
    weight: fullBatch,
    priorities: inputs.map(({ input }) => input.priority ?? 0).sort((a, b) => b - a),
    scope: groupsKey(queue, inputs),
    wasRefusedForScope: () => hasReason(full, "GROUP_FULL"),
    waitMs,
    cancellation: caller.cancellation,
  });
  if (tickets) return tickets;
  throw full;
}
