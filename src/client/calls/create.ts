import { checkIdentifier } from "../../model/checks.ts";
import { aboutOneInput, badInput, hasReason } from "../../model/errors.ts";
import { hasDependencies } from "../../model/ticket.ts";
import { checkOptions } from "../check-options.ts";
import { CreateTicketDocument, CreateTicketsDocument, type ParentInput } from "../generated.ts";
import { traceCreate } from "../tracing.ts";
import { type CreatedInTransaction, createIn, type Transaction } from "../transactions.ts";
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

export interface TransactionOptions extends CreateOptions {
  /** The tickets then exist exactly if this transaction commits. It cannot be given with `waitMs`. */
  transaction?: Transaction | undefined;
}

/** Options that create nothing in a transaction, or inputs that have an id even there. */
export type Direct = CreateOptions & { transaction?: undefined };
type Keeping = { onDuplicate?: "KEEP" | null | undefined };

export interface CreateCalls {
  /** Merges with concurrent creates, unless it has a requestId, waitMs, a parent, dependencies or a transaction. */
  createTicket<Payload>(input: TicketInput<Payload>, options?: Direct): Promise<Created>;
  createTicket<Payload>(input: TicketInput<Payload> & Keeping, options: TransactionOptions): Promise<Created>;
  createTicket<Payload>(
    input: TicketInput<Payload>,
    options: TransactionOptions,
  ): Promise<CreatedInTransaction>;
  /** All or none, in input order. */
  createTickets<Payload>(inputs: readonly TicketInput<Payload>[], options?: Direct): Promise<Created[]>;
  createTickets<Payload>(
    inputs: readonly (TicketInput<Payload> & Keeping)[],
    options: TransactionOptions,
  ): Promise<Created[]>;
  createTickets<Payload>(
    inputs: readonly TicketInput<Payload>[],
    options: TransactionOptions,
  ): Promise<CreatedInTransaction[]>;
}

const createOptions = ["queue", "waitMs", "requestId", "parent", "transaction"] as const;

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

  async function createOne(taken: Snapshot<TicketInput>, options: Checked): Promise<CreatedInTransaction> {
    const { queue, waitMs, requestId, parent, transaction } = options;
    const input = present(taken.values[0]);
    if (transaction !== undefined) {
      const [created] = await createIn(transaction, taken.values, options).catch((error: unknown) => {
        throw aboutOneInput(error);
      });
      return present(created);
    }
    if (isPlain(options) && !hasDependencies(input)) return merge(queue, taken);
    const variables = {
      queue,
      waitMs,
      parent,
      input,
      requestId: requestId ?? newRequestId(),
    };
    return present(
      (await request(CreateTicketDocument, variables, { repeatable: true, waitMs })).createTicket,
    );
  }

  function createMany({ values }: Snapshot<TicketInput>, options: Checked): Promise<CreatedInTransaction[]> {
    return options.transaction === undefined
      ? send(values, options)
      : createIn(options.transaction, values, options);
  }

  // The overloads say when an id cannot be null.
  return {
    async createTicket(input: TicketInput, given: TransactionOptions = {}) {
      const options = checked(given);
      return traceCreate(options.queue, snapshot([input]), (taken) => createOne(taken, options));
    },

    async createTickets(inputs: readonly TicketInput[], given: TransactionOptions = {}) {
      const options = checked(given);
      return traceCreate(options.queue, snapshot(inputs, { listed: true }), (taken) =>
        createMany(taken, options),
      );
    },
  } as CreateCalls;
}

type Checked = TransactionOptions & { queue: string };

function checked(given: TransactionOptions): Checked {
  const { queue = "default", ...options } = checkOptions(given, createOptions);
  checkIdentifier("queue", queue);
  // The commit would wait with the transaction's own locks held.
  if (options.transaction && options.waitMs) throw badInput("waitMs", "and transaction cannot both be given");
  return { queue, ...options };
}

function isPlain({ requestId, waitMs, parent }: CreateOptions): boolean {
  return requestId === undefined && !waitMs && !parent;
}
