import type { Database } from "../../db/database.ts";
import type { Presence } from "../../model/caller.ts";
import { checkIdentifier, type Maybe } from "../../model/checks.ts";
import { TicketqError } from "../../model/errors.ts";
import type { EventKind, Ticket } from "../../model/ticket.ts";
import { Bell } from "../bell.ts";
import { decodeCursor, encodeCursor, isWhole } from "../cursors.ts";
import { outlastOutage } from "../outlast.ts";
import type { TicketReader } from "../read-tickets.ts";
import type { Feeds } from "./feeds.ts";
import { type LoggedEvent, type LogPage, readLog } from "./read-log.ts";

export interface TicketEvent extends LoggedEvent {
  queue: string;
  cursor(): string;
  ticket(): Promise<Ticket | null>;
}

export interface FollowOptions {
  queue: string;
  kinds?: Maybe<EventKind[]>;
  after?: Maybe<string>;
}

export interface EventSources {
  db: Database;
  feeds: Feeds;
  readTicket: TicketReader;
}

/** The queue's id tells a deleted queue's cursor from its successor's. */
interface Bookmark {
  queueId: number;
  position: number;
}

const cursorAt = (queue: string, queueId: number, position: number): string =>
  encodeCursor(`events ${queue}`, [queueId, position]);

export async function eventCursor(db: Database, queue: string): Promise<string> {
  checkIdentifier("queue", queue);
  const { queueId, head } = await readLog(db, queue, null);
  return cursorAt(queue, queueId, head);
}

/** Checks the arguments and fixes the starting point before it returns; the events follow. */
export async function followEvents(
  sources: EventSources,
  { queue, kinds, after }: FollowOptions,
  presence: Presence,
): Promise<AsyncGenerator<TicketEvent>> {
  checkIdentifier("queue", queue);
  const given = after == null ? undefined : decodeCursor(`events ${queue}`, after, [isWhole, isWhole]);
  const bounds = await readLog(sources.db, queue, null);
  const bookmark = { queueId: given?.[0] ?? bounds.queueId, position: given?.[1] ?? bounds.head };
  checkBookmark(bookmark, kinds, bounds);
  return follow(sources, queue, kinds, bookmark, presence);
}

function checkBookmark(bookmark: Bookmark, kinds: Maybe<EventKind[]>, page: LogPage): void {
  const { queueId, head, trimmed, trimmedByKind } = page;
  if (bookmark.queueId === 0) bookmark.queueId = queueId;
  if (bookmark.queueId !== queueId)
    throw new TicketqError("CURSOR_EXPIRED", "The queue of this cursor has been deleted.");
  // Who watches a rare kind has an old cursor, and has missed nothing.
  const lastMissed = kinds
    ? kinds.reduce((last, kind) => Math.max(last, trimmedByKind[kind] ?? 0), 0)
    : trimmed;
  if (bookmark.position < lastMissed || bookmark.position > head) {
    throw new TicketqError("CURSOR_EXPIRED", "The events after this cursor are no longer kept.");
  }
  bookmark.position = Math.max(bookmark.position, trimmed);
}

/** Few enough that their payloads fit in memory, enough to spread the cost of a statement. */
const chunkSize = 64;

/** A subscriber is only its bookmark: it pulls, so a slow one holds nothing up and piles nothing up. */
async function* follow(
  { db, feeds, readTicket }: EventSources,
  queue: string,
  kinds: Maybe<EventKind[]>,
  bookmark: Bookmark,
  presence: Presence,
): AsyncGenerator<TicketEvent> {
  const bell = new Bell(presence);
  const { feed, leave } = feeds.join(queue, bell.ring);

  async function nextEvents(): Promise<LoggedEvent[]> {
    const { recent } = feed;
    if (!recent) return [];
    const behind = recent.head - bookmark.position;
    if (recent.queueId === bookmark.queueId && behind <= recent.events.length) {
      return behind > 0 ? recent.events.slice(-behind, Math.min(chunkSize - behind, 0) || undefined) : [];
    }
    const page = await outlastOutage(presence, () => readLog(db, queue, bookmark.position));
    checkBookmark(bookmark, kinds, page);
    return page.events;
  }

  try {
    for (;;) {
      presence.throwIfEnded();
      const events = await nextEvents();
      if (events.length === 0) await bell.wait();
      const wanted = kinds ? events.filter((event) => kinds.includes(event.kind)) : events;
      const ticketAt = lookAhead(wanted, (id) => outlastOutage(presence, () => readTicket(id)));
      for (const [index, { position, kind, at, ticketId }] of wanted.entries()) {
        const cursor = (): string => cursorAt(queue, bookmark.queueId, position);
        yield { position, kind, at, ticketId, queue, cursor, ticket: () => ticketAt(index) };
      }
      bookmark.position = events.at(-1)?.position ?? bookmark.position;
    }
  } finally {
    leave();
  }
}

/** Reads an event's ticket along with those of the next events, and forgets them before they go stale. */
function lookAhead(
  events: LoggedEvent[],
  readTicket: TicketReader,
): (index: number) => Promise<Ticket | null> {
  let first = 0;
  let tickets: Promise<Ticket | null>[] = [];
  return (index) => {
    if (!tickets[index - first]) {
      const reads = events.slice(index, index + chunkSize).map((event) => readTicket(event.ticketId));
      [first, tickets] = [index, reads];
      if (reads.length > 1)
        void Promise.allSettled(reads).then(() => setTimeout(() => reads.splice(0), 100).unref());
    }
    return tickets[index - first] ?? Promise.resolve(null);
  };
}
