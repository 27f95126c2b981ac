import { checkIdentifier } from "../../model/checks.ts";
import { aboutOneInput, hasReason } from "../../model/errors.ts";
import { checkOptions } from "../check-options.ts";
import { CreateTicketDocument, CreateTicketsDocument } from "../generated.ts";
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
}

export interface Created {
  id: string;
  /** Whether an unfinished ticket already held the key, so that this is its id and none was added. */
  duplicate: boolean;
}

export interface CreateCalls {
  /** Merges with concurrent creates, unless it has a requestId or waitMs. */
  createTicket<Payload>(input: TicketInput<Payload>, options?: CreateOptions): Promise<Created>;
  /** All or none, in input order. */
  createTickets<Payload>(
    inputs: readonly TicketInput<Payload>[],
    options?: CreateOptions,
  ): Promise<Created[]>;
}

const createOptions = ["queue", "waitMs", "requestId"] as const;

export function createCalls(request: Request): CreateCalls {
  async function send(inputs: TicketInput[], options: CreateOptions, since?: number): Promise<Created[]> {
    const { queue, waitMs, requestId = newRequestId() } = options;
    const policy = { repeatable: true, checked: isPlain(options), waitMs, since };
    return present(
      (await request(CreateTicketsDocument, { queue, inputs, requestId, waitMs }, policy)).createTickets,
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
      const { queue = "default", waitMs, requestId } = checkOptions(options, createOptions);
      checkIdentifier("queue", queue);
      const taken = snapshot([input]);
      if (isPlain(options)) return await merge(queue, taken);
      const variables = {
        queue,
        waitMs,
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

function isPlain({ requestId, waitMs }: CreateOptions): boolean {
  return requestId === undefined && !waitMs;
}
