import { hexArray, idArray } from "../../db/arrays.ts";
import { Batcher } from "../../db/batcher.ts";
import { afterCommit } from "../../db/errors.ts";
import type { Lease, LeaseResult } from "../../model/lease.ts";
import type { Instant, TicketState } from "../../model/ticket.ts";
import { weightOf } from "../create/weight.ts";
import type { Store } from "../dispatch/store.ts";

export interface LeaseItem {
  lease: Lease;
  /** The texts that it carries to the database, if any. */
  text?: string | null;
  detail?: string | null;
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
  { db, notifier, meter }: Store,
  { name, columns }: Settlement<Item>,
): Settle<Item> {
  /** Runs one statement, for tickets that are sorted and distinct. */
  async function run(queue: string, items: Item[], results: Map<Item, LeaseResult>): Promise<void> {
    const ids = idArray(items.map(({ lease }) => lease.insertionId));
    const nonces = hexArray(items.map(({ lease }) => lease.nonce));
    const rows = await db.call<Row>(name, [queue, ids, nonces, ...columns(items)], items.length);
    notifier.changed(queue);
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

  async function send(queue: string, calls: Item[][]): Promise<(LeaseResult[] | Error)[]> {
    const results = new Map<Item, LeaseResult>();
    const failures = new Map<Item, Error>();
    const [first = [], ...later] = inRounds(([] as Item[]).concat(...calls));
    await run(queue, first, results);
    // The batcher repeats a batch that throws, and the first round has committed. So these fail only their own calls.
    for (const items of later) {
      await afterCommit(() => run(queue, items, results)).catch((error: Error) => {
        for (const item of items) failures.set(item, error);
      });
    }
    return calls.map((items) => {
      const failed = failures.size > 0 && items.find((item) => failures.has(item));
      return (failed && failures.get(failed)) || items.map((item) => results.get(item) ?? completed);
    });
  }

  const batcher = new Batcher<Item[], LeaseResult[]>({
    send,
    weigh: (items) => weightOf(items, ({ text, detail }) => (text?.length ?? 0) + (detail?.length ?? 0)),
  });

  return async (items) => {
    const parts = byQueue(items).flatMap(inRounds);
    if (parts.length === 1) return batcher.add(items[0]?.lease.queue ?? "", items);

    // One part after another, so that a single call cannot take over the pool, and others get turns in between.
    const results = new Map<Item, LeaseResult | undefined>();
    for (const part of parts) {
      const settle = (): Promise<LeaseResult[]> => batcher.add(part[0]?.lease.queue ?? "", part);
      const answers = await (results.size === 0 ? settle() : afterCommit(settle));
      for (const [index, item] of part.entries()) results.set(item, answers[index]);
    }
    return items.map((item) => results.get(item) ?? completed);
  };
}

function byQueue<Item extends LeaseItem>(items: Item[]): Item[][] {
  const parts = new Map<string, Item[]>();
  for (const item of items) {
    const part = parts.get(item.lease.queue);
    if (part) part.push(item);
    else parts.set(item.lease.queue, [item]);
  }
  return [...parts.values()];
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
