import type { Presence } from "../../model/caller.ts";
import { errorFor, type TicketqError } from "../../model/errors.ts";
import { isFinished, type Ticket } from "../../model/ticket.ts";
import { Bell } from "../bell.ts";
import { outlastOutage } from "../outlast.ts";
import type { TicketReader } from "../read-tickets.ts";
import type { Signals } from "../signals.ts";
import { nowhere, type PlaceReader } from "../stats/read-places.ts";
import type { TicketWatches } from "./ticket-watches.ts";

export interface TicketSources {
  readTicket: TicketReader;
  readPlace: PlaceReader;
  watches: TicketWatches;
  signals: Signals;
}

/** The ticket once it has finished, or as it is when the time is up. Null if it is deleted meanwhile. */
export async function awaitTicket(
  sources: TicketSources,
  first: Ticket,
  waitMs: number,
  presence: Presence,
): Promise<Ticket | null> {
  if (waitMs === 0 || isFinished(first.state)) return first;
  const deadline = performance.now() + waitMs;
  const bell = new Bell(presence);
  const unwatch = sources.watches.watch(first.queue, first.insertionId, bell.ring);
  try {
    for (;;) {
      await bell.wait(Math.max(0, Math.ceil(deadline - performance.now())));
      const ticket = await sources.readTicket(first.id);
      if (!ticket || isFinished(ticket.state) || performance.now() >= deadline || sources.signals.closing)
        return ticket;
    }
  } finally {
    unwatch();
  }
}

export const ticketNotFound = (): TicketqError =>
  errorFor("TICKET_NOT_FOUND", "There is no ticket with this id.");

/** The ticket now, and again whenever it differs, until it has finished. Changes in quick succession may merge. */
export async function* followTicket(
  sources: TicketSources,
  first: Ticket,
  presence: Presence,
): AsyncGenerator<Ticket> {
  const bell = new Bell(presence);
  const unwatch = sources.watches.watch(first.queue, first.insertionId, bell.ring, { withPlace: true });
  const read = (): Promise<Ticket | null> => outlastOutage(presence, () => sources.readTicket(first.id));
  try {
    let told: string | undefined;
    for (let ticket: Ticket | null = first; ticket; ) {
      const place =
        ticket.state === "WAITING"
          ? await outlastOutage(presence, () => sources.readPlace(first.insertionId))
          : nowhere;
      if (ticket.state === "WAITING" && place.position === null) {
        // It is far back in line, or it left the line between the two reads.
        const again: Ticket | null = await read();
        if (again?.state !== "WAITING") {
          ticket = again;
          continue;
        }
      }
      const news = JSON.stringify([
        ticket.state,
        ticket.attempt,
        ticket.priority,
        ticket.progress,
        place.position,
        // An estimate drifts with every look, so only its coming and going is news.
        place.estimatedWaitMs === null,
      ]);
      if (news !== told) yield { ...ticket, place };
      if (isFinished(ticket.state)) return;
      told = news;
      await bell.wait();
      ticket = await read();
    }
    throw ticketNotFound();
  } finally {
    unwatch();
  }
}
