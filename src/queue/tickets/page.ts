import type { Maybe } from "../../model/checks.ts";
import { limits } from "../../model/limits.ts";
import type { StoredTicket } from "./read-tickets.ts";

export interface TicketPage {
  tickets: StoredTicket[];
  hasNextPage: boolean;
  hasPreviousPage: boolean;
  cursorOf(ticket: StoredTicket): string;
  /** Where to go on from, if that is further than the last ticket. */
  resumeAt?: string;
  /** How many match on all pages, or null if counting them takes too long. */
  count(): Promise<number | null>;
}

/** Makes a page of as many tickets as were asked for and fit in an answer. Any more show that there is a next page. */
export function pageOf(
  found: StoredTicket[],
  { first, after }: { first: number; after?: Maybe<string> },
  cursorOf: TicketPage["cursorOf"],
  count: TicketPage["count"],
): TicketPage {
  let bytes = 0;
  const tickets = found.slice(0, first).filter((ticket) => {
    bytes += ticket.bytes;
    return bytes <= limits.answerBytes;
  });
  return {
    tickets,
    hasNextPage: found.length > tickets.length,
    hasPreviousPage: after != null,
    cursorOf,
    count,
  };
}
