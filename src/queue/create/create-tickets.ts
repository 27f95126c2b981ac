import { Batcher } from "../../db/batcher.ts";
import { isRolledBack } from "../../db/errors.ts";
import type { Caller } from "../../model/caller.ts";
import { checkIdentifier, checkWait, type Maybe } from "../../model/checks.ts";
import { hasCode } from "../../model/errors.ts";
import type { Ticket } from "../../model/ticket.ts";
import type { ClaimAlong } from "../dequeue/claim-tickets.ts";
import { identifyRequest, recallRequest, rememberEmptyRequest } from "../dispatch/request-ids.ts";
import type { Store } from "../dispatch/store.ts";
import { type CheckedInput, describeInputs } from "./check-input.ts";
import { type CreateCall, insertTickets } from "./insert-tickets.ts";
import { WaitingRooms } from "./waiting-room.ts";
import { weightOf } from "./weight.ts";

export interface CreateOptions {
  queue: string;
  waitMs: number;
  requestId?: Maybe<string>;
}

export type CreateTickets = (
  caller: Caller,
  operation: "createTicket" | "createTickets",
  drafts: CheckedInput[],
  options: CreateOptions,
) => Promise<Ticket[]>;

export function ticketCreator(store: Store, claimAlong: ClaimAlong): CreateTickets {
  const batcher = new Batcher<CreateCall, Ticket[]>({
    send: (queue, calls) => insertTickets(store, claimAlong, queue, calls),
    abandoned: (call) => call.cancellation.reason,
    weigh: ({ drafts }) => weightOf(drafts, (draft) => draft.payloadText?.length ?? 0),
  });

  const rooms = new WaitingRooms(store.notifier);

  async function attempt(queue: string, call: CreateCall): Promise<Ticket[]> {
    try {
      return await batcher.add(queue, call);
    } catch (error) {
      // Repeats are rare, so a call is tried first and looked up only if it is turned down.
      const first = isRolledBack(error) && (await recallRequest(store.db, call.request));
      if (first) return first;
      throw error;
    }
  }

  return async (caller, operation, drafts, options) => {
    checkIdentifier("queue", options.queue);
    checkWait(options.waitMs);
    const request = identifyRequest(caller, operation, options, () => describeInputs(drafts));
    if (drafts.length === 0) return request ? rememberEmptyRequest(store.db, request) : [];
    const { queue, waitMs } = options;
    const call = { drafts, request, cancellation: caller.cancellation };
    try {
      return await attempt(queue, call);
    } catch (error) {
      if (waitMs === 0 || !hasCode(error, "QUEUE_FULL")) throw error;
      return rooms.wait(queue, drafts, waitMs, caller.cancellation, () => attempt(queue, call));
    }
  };
}
