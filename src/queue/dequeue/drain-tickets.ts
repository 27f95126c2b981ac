import { textArray } from "../../db/arrays.ts";
import { onlyRow } from "../../db/database.ts";
import { violates } from "../../db/errors.ts";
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
import { lines } from "./lines.ts";
import { parseServed, type TakeRow, takenFrom, takeParameters, wantedBy } from "./served-ticket.ts";
import { checkTake, type TakeOptions } from "./take.ts";

export type DrainTickets = (
  caller: Caller,
  options: TakeOptions & { requestId?: Maybe<string> },
) => Promise<Ticket[]>;

export function ticketDrainer({ db, notifier, meter }: Store): DrainTickets {
  const lineOf = lines<TakeOptions & { request: Request | undefined }, Ticket>(notifier, async (request) => {
    const { queue, calls } = request;
    const row = onlyRow(
      await db.call<TakeRow>(
        "drain_tickets",
        [
          ...takeParameters(request),
          textArray(calls.map((call) => call.request?.digest)),
          textArray(calls.map((call) => call.request?.fingerprint)),
        ],
        wantedBy(request),
      ),
    );
    const tickets = parseServed(queue, "DRAINED", row.tickets);
    for (const ticket of tickets) ticket.finishedAt = row.at;
    if (tickets.length > 0) meter.batch("drain_tickets", tickets.length);
    return takenFrom(row, tickets);
  });

  return async (caller, options) => {
    checkTake(options);
    const request = identifyRequest(
      caller,
      "drainTickets",
      options,
      () => `${options.limit} ${options.band ?? ""}`,
    );
    const first = request && (await recallRequest(db, request));
    if (first) return first;
    try {
      const tickets = await lineOf(options.queue, options.band).join(
        { ...options, request },
        caller.cancellation,
      );
      return tickets.length === 0 && request ? await rememberEmptyRequest(db, request) : tickets;
    } catch (error) {
      const twin = violates(error, "requests_pkey") && (await recallRequest(db, request));
      if (twin) return twin;
      throw error;
    }
  };
}
