import { defineFunction } from "../../db/define-function.ts";
import { violates } from "../../db/errors.ts";
import { textArray } from "../../db/sql-types.ts";
import type { Caller } from "../../model/caller.ts";
import type { Maybe } from "../../model/checks.ts";
import type { Ticket } from "../../model/ticket.ts";
import {
  identifyRequest,
  type Request,
  recallRequest,
  rememberEmptyRequest,
} from "../dispatch/request-ids.ts";
import type { Store } from "../dispatch/store.ts";
import {
  checkDequeue,
  type DequeueOptions,
  dequeue,
  dequeueArguments,
  dequeueColumns,
  dequeueOperations,
} from "./dequeue.ts";

export type DrainTickets = (
  caller: Caller,
  options: DequeueOptions & { requestId?: Maybe<string> },
) => Promise<Ticket[]>;

type DrainCall = DequeueOptions & { request: Request | undefined };

const drainTickets = defineFunction(
  "drain_tickets",
  { ...dequeueArguments, digests: textArray, fingerprints: textArray },
  dequeueColumns,
);

const asOwn = (tickets: Ticket[]): Ticket[] => tickets.map((ticket) => ({ ...ticket, isOwn: true }));

export function ticketDrainer(store: Store): DrainTickets {
  const { db } = store;
  const operationFor = dequeueOperations<DrainCall, typeof dequeueColumns, Ticket>({
    name: "drain",
    state: "DRAINED",
    prepare: (shared, calls) => ({
      statement: drainTickets({
        ...shared,
        digests: calls.map((call) => call.request?.digest),
        fingerprints: calls.map((call) => call.request?.fingerprint),
      }),
      itemsOf(tickets, { at }) {
        for (const ticket of tickets) ticket.finishedAt = at;
        return tickets;
      },
    }),
  });

  return async (caller, options) => {
    checkDequeue(options);
    const request = identifyRequest(
      caller,
      "drainTickets",
      options,
      () => `${options.limit} ${options.band ?? ""}`,
    );
    const first = await recallRequest(db, request);
    if (first) return asOwn(first);
    try {
      const tickets = await dequeue(
        store,
        operationFor(options.band),
        { ...options, request },
        caller.cancellation,
      );
      return tickets.length === 0 && request ? asOwn(await rememberEmptyRequest(db, request)) : tickets;
    } catch (error) {
      // Another try with this requestId committed first.
      const other = violates(error, "requests_pkey") && (await recallRequest(db, request));
      if (other) return asOwn(other);
      throw error;
    }
  };
}
