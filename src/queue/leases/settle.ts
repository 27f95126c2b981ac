import { hexArray, idArray } from "../../db/arrays.ts";
import { Batcher } from "../../db/batcher.ts";
import { despiteLocks } from "../../db/errors.ts";
import type { Lease, LeaseResult } from "../../model/lease.ts";
import type { Instant, TicketState } from "../../model/ticket.ts";
import type { Store } from "../store.ts";
import { weightOf } from "../weight.ts";

export interface LeaseItem {
  lease: Lease;
  /** The text that it carries to the database, if any. */
  text?: string | null;
}

/** One way of acting on leases: a function of (queue, ids, nonces, …columns). */
export interface Settlement<Item extends LeaseItem> {
  name: string;
  columns(items: Item[]): unknown[];
}

export type Settle<Item> = (items: Item[]) => Promise<LeaseResult[]>;

interface Row {
  ticket_id: number;
  applied: boolean;
  state: TicketState | null;
  expires_at: Instant | null;
}

/** The only statement that leaves rows out is complete_tickets, when all went well. */
const completed: LeaseResult = { outcome: "OK", state: "COMPLETED", expiresAt: null };

/** Batches the items of concurrent calls by queue, and answers each call in its own order. */
export function settler<Item extends LeaseItem>(
  { db, signals, meter }: Store,
  { name, columns }: Settlement<Item>,
): Settle<Item> {
  async function send(queue: string, calls: Item[][]): Promise<LeaseResult[][]> {
    const results = new Map<Item, LeaseResult>();
    for (const items of inRounds(([] as Item[]).concat(...calls))) {
      const ids = idArray(items.map(({ lease }) => lease.insertionId));
      const nonces = hexArray(items.map(({ lease }) => lease.nonce));
      // Tried again here, since the batcher would also repeat the rounds that have committed.
      const rows = await despiteLocks(() =>
        db.call<Row>(name, [queue, ids, nonces, ...columns(items)], items.length),
      );
      meter.batch(name, items.length);
      const byTicket = new Map(rows.map((row) => [row.ticket_id, row]));
      for (const item of items) {
        const row = byTicket.get(item.lease.insertionId);
        if (!row) continue;
        results.set(item, {
          outcome: row.applied ? "OK" : "LEASE_LOST",
          state: row.state,
          expiresAt: row.applied ? row.expires_at : null,
        });
      }
    }
    signals.changed(queue);
    return calls.map((items) => items.map((item) => results.get(item) ?? completed));
  }

  const batcher = new Batcher<Item[], LeaseResult[]>({
    send,
    weigh: (items) => weightOf(items, (item) => item.text),
  });

  /** A call's repeats rejoin the batcher round by round, so that other calls get their turns in between. */
  async function settleIn(queue: string, items: Item[]): Promise<LeaseResult[]> {
    const rounds = inRounds([...items]);
    if (rounds.length === 1) return batcher.add(queue, items);
    const results = new Map<Item, LeaseResult | undefined>();
    for (const round of rounds) {
      const answers = await batcher.add(queue, round);
      for (const [index, item] of round.entries()) results.set(item, answers[index]);
    }
    return items.map((item) => results.get(item) ?? completed);
  }

  return async (items) => {
    const queue = items[0]?.lease.queue;
    if (queue === undefined) return [];
    if (items.every(({ lease }) => lease.queue === queue)) return settleIn(queue, items);

    const byQueue = new Map<string, Item[]>();
    for (const item of items) {
      const part = byQueue.get(item.lease.queue) ?? [];
      byQueue.set(item.lease.queue, part);
      part.push(item);
    }
    // One queue after another, so that a single call cannot take over the pool.
    const answers = new Map<string, Iterator<LeaseResult>>();
    for (const [each, part] of byQueue) answers.set(each, (await settleIn(each, part)).values());
    return items.map(({ lease }) => answers.get(lease.queue)?.next().value);
  };
}

/** A statement wants its tickets sorted and distinct, so a ticket named twice gets its second turn in a later one. */
function inRounds<Item extends LeaseItem>(items: Item[]): Item[][] {
  const rounds: Item[][] = [];
  let previous = -1;
  let round = 0;
  for (const item of items.sort((a, b) => a.lease.insertionId - b.lease.insertionId)) {
    round = item.lease.insertionId === previous ? round + 1 : 0;
    previous = item.lease.insertionId;
    rounds[round] ??= [];
    rounds[round]?.push(item);
  }
  return rounds;
}
