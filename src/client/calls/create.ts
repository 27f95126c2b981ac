import { checkIdentifier } from "../../model/checks.ts";
import { aboutOneInput, hasReason } from "../../model/errors.ts";
import { hasDependencies } from "../../model/ticket.ts";
import { checkOptions } from "../check-options.ts";
import { CreateTicketDocument, CreateTicketsDocument, type ParentInput } from "../generated.ts";
import { present } from "../transport/errors.ts";
import { merger } from "../transport/merger.ts";
import type { Request } from "../transport/request.ts";
import { newRequestId } from "../transport/request-id.ts";
import { type Snapshot, snapshot } from "../transport/snapshot.ts";
import type { TicketInput } from "../types.ts";

export interface CreateOptions {
  queue?: string;
  /** Makes a repeat harmless even from another process. The client's own retries need none. */
  requestId?: string;
  /** How long to wait for room in a full queue. */
  waitMs?: number;
  /** Makes them children of a claimed ticket. A handler uses `job.children` instead. */
  parent?: ParentInput;
}

export interface Created {
  id: string;
  /** Whether an unfinished ticket already held the key, so that this is its id and none was added. */
  duplicate: boolean;
}

export interface CreateCalls {
  /** Merges with concurrent creates, unless it has a requestId, waitMs, a parent or dependencies. */
  createTicket<Payload>(input: TicketInput<Payload>, options?: CreateOptions): Promise<Created>;
  /** All or none, in input order. */
  createTickets<Payload>(
    inputs: readonly TicketInput<Payload>[],
    options?: CreateOptions,
  ): Promise<Created[]>;
}

const createOptions = ["queue", "waitMs", "requestId", "parent"] as const;

export function createCalls(request: Request): CreateCalls {
  async function send(inputs: TicketInput[], options: CreateOptions, since?: number): Promise<Created[]> {
    const { queue, waitMs, parent, requestId = newRequestId() } = options;
    const policy = { repeatable: true, checked: isPlain(options), waitMs, since };
    return present(
      (await request(CreateTicketsDocument, { queue, inputs, requestId, waitMs, parent }, policy))
        .createTickets,
    );
  }

  const merge = merger<Snapshot<TicketInput>, Created>(async (calls, since, queue) => {
    const inputs = calls.map((call) => present(call.values[0]));
    try {
      return await send(inputs, { queue }, since);
    } catch (error) {
      // The batch was stored and its answer lost, and some of its tickets have gone since. Only their calls fail.
      if (!hasReason(error, "TICKETS_GONE") || !error.tickets) throw aboutOneInput(error);
      return error.tickets.map((ticket) => ticket ?? error.with({ tickets: undefined }));
    }
  });

  return {
    async createTicket(input, options = {}) {
      const { queue = "default", waitMs, requestId, parent } = checkOptions(options, createOptions);
      checkIdentifier("queue", queue);
      const taken = snapshot([input]);
      if (isPlain(options) && !hasDependencies(input)) return await merge(queue, taken);
      const variables = {
        queue,
        waitMs,
        parent,
        input: present(taken.values[0]),
        requestId: requestId ?? newRequestId(),
      };
      return present(
        (await request(CreateTicketDocument, variables, { repeatable: true, waitMs })).createTicket,
      );
    },
    async createTickets(inputs, options = {}) {
      checkIdentifier("queue", checkOptions(options, createOptions).queue);
      return send(snapshot(inputs, { listed: true }).values, options);
    },
  };
}

function isPlain({ requestId, waitMs, parent }: CreateOptions): boolean {
  return requestId === undefined && !waitMs && !parent;
}
