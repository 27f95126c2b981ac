import { retryWhileUnavailable } from "../../db/errors.ts";
import type { Cancellation } from "../../model/caller.ts";
import { errorFor, type TicketqError } from "../../model/errors.ts";
import { isFinished } from "../../model/states.ts";
import type { Ticket } from "../../model/ticket.ts";
import { Wakeup } from "../../model/wakeup.ts";
import type { Notifier } from "../waiting/notifier.ts";
import type { ChildCountReader } from "../workflows/read-child-counts.ts";
import { noPosition, type PositionReader } from "./read-positions.ts";
import type { TicketReader } from "./read-tickets.ts";
import { describePlace, type WatchTicket } from "./ticket-watches.ts";

export interface TicketSources {
  readTicket: TicketReader;
  readPosition: PositionReader;
  readChildCounts: ChildCountReader;
  watchTicket: WatchTicket;
  notifier: Notifier;
}

/** The ticket once it has finished, or as it is when the time is up. Null if it is deleted meanwhile. */
export async function awaitTicket(
  sources: TicketSources,
  first: Ticket,
  waitMs: number,
  cancellation: Cancellation,
): Promise<Ticket | null> {
  if (waitMs === 0 || isFinished(first.state)) return first;
  const deadline = performance.now() + waitMs;
  const wakeup = new Wakeup(cancellation);
  const unwatch = sources.watchTicket(first.queue, {
    insertionId: first.insertionId,
    notify: wakeup.wake,
  });
  try {
    for (;;) {
      await wakeup.wait(Math.max(0, Math.ceil(deadline - performance.now())));
      const ticket = await sources.readTicket(first.id);
      if (!ticket || isFinished(ticket.state) || performance.now() >= deadline || sources.notifier.closing)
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
  cancellation: Cancellation,
): AsyncGenerator<Ticket> {
  let place = noPosition;
  const wakeup = new Wakeup(cancellation);
  const unwatch = sources.watchTicket(first.queue, {
    insertionId: first.insertionId,
    knownPlace: () => place,
    notify: wakeup.wake,
  });
  const read = (): Promise<Ticket | null> =>
    retryWhileUnavailable(cancellation, () => sources.readTicket(first.id));
  try {
    let told: string | undefined;
    for (let ticket: Ticket | null = first; ticket;) {
      place =
        ticket.state === "WAITING"
          ? await retryWhileUnavailable(cancellation, () => sources.readPosition(first.insertionId))
          : noPosition;
      if (ticket.state === "WAITING" && place.position === null) {
        // It is far back in line, or it left the line between the two reads.
        const again: Ticket | null = await read();
        if (again?.state !== "WAITING") {
          ticket = again;
          continue;
        }
      }
      const childCounts = await retryWhileUnavailable(cancellation, () =>
        sources.readChildCounts(first.insertionId),
      );
      const news = JSON.stringify([
        ticket.state,
        ticket.attempt,
        ticket.priority,
        ticket.progress,
        childCounts,
        describePlace(place),
      ]);
      if (news !== told) yield { ...ticket, place, childCounts };
      if (isFinished(ticket.state)) return;
      told = news;
      await wakeup.wait();
      ticket = await read();
    }
    throw ticketNotFound();
  } finally {
    unwatch();
  }
}
