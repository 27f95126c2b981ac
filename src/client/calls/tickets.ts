import { TicketqError } from "../../model/errors.ts";
import { isFinished } from "../../model/ticket.ts";
import { checkOptions } from "../check-options.ts";
import {
  DrainTicketsDocument,
  type DrainTicketsVariables,
  TicketDocument,
  TicketsDocument,
  type TicketsVariables,
  TicketUpdatesDocument,
} from "../generated.ts";
import { present } from "../transport/errors.ts";
import type { Abortable, Policy, Request } from "../transport/request.ts";
import { newRequestId } from "../transport/request-id.ts";
import type { Stream } from "../transport/stream.ts";
import type { DrainedTicket, Ticket, TicketPage } from "../types.ts";

/** The ticket that `result` awaited has finished without one. */
export class NotCompletedError extends Error {
  override readonly name = "NotCompletedError";
  readonly ticket: Ticket;

  constructor(ticket: Ticket) {
    const reason = ticket.state === "FAILED" ? ticket.failures.at(-1)?.message : undefined;
    super(`Ticket ${ticket.id} is ${ticket.state}${reason ? `: ${reason}` : "."}`);
    this.ticket = ticket;
  }
}

type TicketOptions = Abortable & { waitMs?: number };
type DrainOptions = DrainTicketsVariables & Abortable;

export interface TicketCalls {
  ticket<Payload = unknown, Result = unknown>(
    id: string,
    options?: TicketOptions,
  ): Promise<Ticket<Payload, Result> | null>;
  tickets<Payload = unknown, Result = unknown>(
    options?: TicketsVariables,
  ): Promise<TicketPage<Payload, Result>>;
  /** Waits until the ticket has finished. Throws NotCompletedError unless it was completed. */
  result<Result = unknown>(id: string, options?: Abortable): Promise<Result>;
  /** The ticket now and as it changes, until it has finished. A slow consumer misses states in between. */
  ticketUpdates<Payload = unknown, Result = unknown>(
    id: string,
    options?: Abortable,
  ): AsyncIterableIterator<Ticket<Payload, Result>>;
  /** An abort ends the wait. If tickets were already taken, they are still given. */
  drainTickets<Payload = unknown>(options?: DrainOptions): Promise<DrainedTicket<Payload>[]>;
}

const resultWaitMs = 60_000;
const afterAbortMs = 5000;

export function ticketCalls(request: Request, stream: Stream): TicketCalls {
  async function ticket<Payload, Result>(
    id: string,
    options: TicketOptions = {},
  ): Promise<Ticket<Payload, Result> | null> {
    const { waitMs, signal } = checkOptions(options, ["waitMs", "signal"]);
    const data = await request(TicketDocument, { id, waitMs }, { repeatable: true, waitMs, signal });
    return data.ticket as Ticket<Payload, Result> | null;
  }

  async function drain<Payload>(
    variables: DrainTicketsVariables,
    policy?: Partial<Policy>,
  ): Promise<DrainedTicket<Payload>[]> {
    const data = await request(DrainTicketsDocument, variables, {
      ...policy,
      repeatable: true,
      waitMs: variables.waitMs,
    });
    return present(data.drainTickets) as DrainedTicket<Payload>[];
  }

  return {
    ticket,
    async tickets<Payload, Result>(options: TicketsVariables = {}) {
      checkOptions(options, ["queue", "state", "where", "first", "after"]);
      return (await request(TicketsDocument, options, { repeatable: true })).tickets as TicketPage<
        Payload,
        Result
      >;
    },
    async result<Result>(id: string, options: Abortable = {}) {
      const { signal } = checkOptions(options, ["signal"]);
      for (;;) {
        const found = await ticket(id, { waitMs: resultWaitMs, signal });
        if (!found) throw new TicketqError("NOT_FOUND", "There is no ticket with this id.");
        if (found.state === "COMPLETED") return found.result as Result;
        if (isFinished(found.state)) throw new NotCompletedError(found);
      }
    },
    ticketUpdates: <Payload, Result>(id: string, options: Abortable = {}) =>
      stream({
        query: TicketUpdatesDocument,
        variables: () => ({ id }),
        item: (data) => data.ticketUpdates as Ticket<Payload, Result>,
        isLast: ({ state }: Ticket<Payload, Result>) => isFinished(state),
        capacity: 16,
        resumable: true,
        signal: checkOptions(options, ["signal"]).signal,
      }),
    async drainTickets<Payload>(given: DrainOptions = {}) {
      const { signal, ...options } = checkOptions(given, [
        "queue",
        "band",
        "limit",
        "waitMs",
        "requestId",
        "signal",
      ]);
      const variables = { ...options, requestId: options.requestId ?? newRequestId() };
      let unanswered = false;
      try {
        return await drain<Payload>(variables, { signal, onUnanswered: () => (unanswered = true) });
      } catch (error) {
        if (!unanswered || !signal?.aborted) throw error;
        // It may have committed as it was aborted, and only its requestId can find those tickets.
        const tickets = await drain<Payload>({ ...variables, waitMs: 0 }, { timeoutMs: afterAbortMs });
        if (tickets.length === 0) throw error;
        return tickets;
      }
    },
  };
}
