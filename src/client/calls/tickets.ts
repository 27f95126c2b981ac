import { errorFor, hasReason } from "../../model/errors.ts";
import { recognizeCopies } from "../../model/recognize-copies.ts";
import { isFinished } from "../../model/states.ts";
import { checkOptions, refuseEmpty } from "../check-options.ts";
import {
  DrainTicketsDocument,
  type DrainTicketsVariables,
  PlaceUpdatesDocument,
  TicketDocument,
  TicketPlaceDocument,
  TicketsDocument,
  type TicketsVariables,
  TicketUpdatesDocument,
  UpdateTicketDocument,
} from "../generated.ts";
import { present } from "../transport/errors.ts";
import type { Abortable, Policy, Request } from "../transport/request.ts";
import { newRequestId } from "../transport/request-id.ts";
import { snapshot } from "../transport/snapshot.ts";
import type { Stream, StreamOptions } from "../transport/stream.ts";
import { take } from "../transport/take.ts";
import type { DrainedTicket, Ticket, TicketPage } from "../types.ts";
import type { Place } from "./stats.ts";

/** The ticket that `result` awaited has finished without one. */
export class NotCompletedError extends Error {
  static {
    recognizeCopies(NotCompletedError, "NotCompletedError");
  }

  override readonly name = "NotCompletedError";
  readonly ticket: Ticket;

  constructor(ticket: Ticket) {
    const reason = ticket.state === "FAILED" ? ticket.failures.at(-1)?.message : undefined;
    super(`Ticket ${ticket.id} is ${ticket.state}${reason ? `: ${reason}` : "."}`);
    this.ticket = ticket;
  }
}

/** The ticket that `result` awaited was completed, but what its handler returned could not be stored. */
export class ResultNotStoredError extends Error {
  static {
    recognizeCopies(ResultNotStoredError, "ResultNotStoredError");
  }

  override readonly name = "ResultNotStoredError";
  readonly ticket: Ticket;

  constructor(ticket: Ticket) {
    super(`Ticket ${ticket.id} is COMPLETED, but its result was not stored: ${ticket.resultError}`);
    this.ticket = ticket;
  }
}

type TicketOptions = Abortable & { waitMs?: number };
type DrainOptions = DrainTicketsVariables & Abortable;

export interface TicketCalls {
  /** With a WATCHER key the ticket has only the fields of `Place`. */
  ticket<Payload = unknown, Result = unknown>(
    id: string,
    options?: TicketOptions,
  ): Promise<Ticket<Payload, Result> | null>;
  tickets<Payload = unknown, Result = unknown>(
    options?: TicketsVariables,
  ): Promise<TicketPage<Payload, Result>>;
  /** Waits until the ticket has finished. Throws NotCompletedError unless it was completed, and ResultNotStoredError if its result was not kept. */
  result<Result = unknown>(id: string, options?: Abortable): Promise<Result>;
  /**
   * The ticket now and as it changes, until it has finished. A slow consumer misses states in between.
   * With a WATCHER key it has only the fields of `Place`.
   */
  ticketUpdates<Payload = unknown, Result = unknown>(
    id: string,
    options?: StreamOptions,
  ): AsyncIterableIterator<Ticket<Payload, Result> & Place>;
  /** Replaces the payload of a dead letter, or of a ticket that waits. Null if it was deleted right afterwards. */
  updateTicket<Payload>(id: string, changes: { payload: Payload }): Promise<Ticket<Payload> | null>;
  /** An abort ends the wait. If tickets were already taken, they are still given. */
  drainTickets<Payload = unknown>(options?: DrainOptions): Promise<DrainedTicket<Payload>[]>;
}

const resultWaitMs = 60_000;

export function ticketCalls(request: Request, stream: Stream): TicketCalls {
  async function wholeTicket<Payload, Result>(
    id: string,
    options: TicketOptions = {},
  ): Promise<Ticket<Payload, Result> | null> {
    const { waitMs, signal } = checkOptions(options, ["waitMs", "signal"]);
    const data = await request(TicketDocument, { id, waitMs }, { repeatable: true, waitMs, signal });
    return data.ticket as Ticket<Payload, Result> | null;
  }

  const drain = async (variables: DrainTicketsVariables, policy: Policy): Promise<DrainedTicket[]> =>
    present((await request(DrainTicketsDocument, variables, policy)).drainTickets);

  return {
    async ticket<Payload, Result>(id: string, options: TicketOptions = {}) {
      try {
        return await wholeTicket<Payload, Result>(id, options);
      } catch (error) {
        if (!hasReason(error, "FIELD_NOT_ALLOWED")) throw error;
        const { waitMs, signal } = options;
        const data = await request(TicketPlaceDocument, { id, waitMs }, { repeatable: true, waitMs, signal });
        return data.ticket as (Ticket<Payload, Result> & Place) | null;
      }
    },
    async tickets<Payload, Result>(options: TicketsVariables = {}) {
      const variables = checkOptions(options, ["queue", "state", "where", "first", "after"]);
      return (await request(TicketsDocument, variables, { repeatable: true })).tickets as TicketPage<
        Payload,
        Result
      >;
    },
    async result<Result>(id: string, options: Abortable = {}) {
      const { signal } = checkOptions(options, ["signal"]);
      for (;;) {
        const found = await wholeTicket(id, { waitMs: resultWaitMs, signal });
        if (!found) throw errorFor("TICKET_NOT_FOUND", "There is no ticket with this id.");
        if (found.resultError !== null) throw new ResultNotStoredError(found);
        if (found.state === "COMPLETED") return found.result as Result;
        if (isFinished(found.state)) throw new NotCompletedError(found);
      }
    },
    ticketUpdates: <Payload, Result>(id: string, options: StreamOptions = {}) =>
      stream({
        query: TicketUpdatesDocument,
        publicQuery: PlaceUpdatesDocument,
        variables: () => ({ id }),
        item: (data) => data.ticketUpdates as Ticket<Payload, Result> & Place,
        isLast: ({ state }: Ticket<Payload, Result> & Place) => isFinished(state),
        capacity: 16,
        resumable: true,
        ...checkOptions(options, ["signal", "onError"]),
      }),
    async updateTicket<Payload>(id: string, changes: { payload: Payload }) {
      const variables = { id, ...snapshot([checkOptions(changes, ["payload"])]).values[0] };
      return (await request(UpdateTicketDocument, variables, { repeatable: false }))
        .updateTicket as Ticket<Payload> | null;
    },
    async drainTickets<Payload>(given: DrainOptions = {}) {
      const { signal, ...options } = checkOptions(given, [
        "queue",
        "band",
        "limit",
        "waitMs",
        "requestId",
        "signal",
      ]);
      refuseEmpty(options, "queue", "band", "limit");
      const variables = { ...options, requestId: options.requestId ?? newRequestId() };
      return take(drain, variables, { signal }) as Promise<DrainedTicket<Payload>[]>;
    },
  };
}
