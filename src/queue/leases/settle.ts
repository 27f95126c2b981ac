import { column, type FunctionCall } from "../../db/define-function.ts";
import { afterCommit } from "../../db/errors.ts";
import { hexArray, idArray, text } from "../../db/sql-types.ts";
import { weightOf } from "../../model/batcher.ts";
import type { Lease, LeaseResult } from "../../model/lease.ts";
import type { TicketState } from "../../model/states.ts";
import type { Instant } from "../../model/ticket.ts";
import { batchBytes, type Operation, type Part, step } from "../dispatch/dispatcher.ts";
import type { Store } from "../dispatch/store.ts";

// What the calls that present leases have in common, such as completing, failing, extending and releasing.

export interface LeaseItem {
  lease: Lease;
  /** The texts that it carries to the database, if any. */
  text?: string | null;
  detail?: string | null;
  lines?: string[] | undefined;
  /** The size of whatever else it carries. */
  bytes?: number;
}

export type Settlement<Item extends LeaseItem> = Operation<Item[], LeaseResult[]>;

export const leaseArguments = { queue: text, ids: idArray, nonces: hexArray };

export const leaseColumns = {
  ticketId: column<number>(),
  applied: column<boolean>(),
  state: column<TicketState | null>(),
  expiresAt: column<Instant | null>(),
};

/** complete_tickets gives no rows when every lease was current. The other functions give a row for each. */
const completed: LeaseResult = { outcome: "OK", state: "COMPLETED", expiresAt: null };

/** `statementFor` is given the values of `leaseArguments`, and items that are sorted by ticket and name none twice. */
export function settlement<Item extends LeaseItem>(
  name: "complete" | "fail" | "extend" | "release" | "check" | "suspend" | "save steps",
  statementFor: (
    leases: { queue: string; ids: number[]; nonces: string[] },
    items: Item[],
    isFollowed: boolean,
  ) => FunctionCall<typeof leaseColumns>,
): Settlement<Item> {
  return {
    name,
    stage: name === "complete" ? name : undefined,
    prepare(queue, calls, isFollowed) {
      const all = ([] as Item[]).concat(...calls);
      const rounds = inRounds(all);
      const statements = rounds.map((items) => {
        const leases = {
          queue,
          ids: items.map(({ lease }) => lease.insertionId),
          nonces: items.map(({ lease }) => lease.nonce),
        };
        return statementFor(leases, items, isFollowed);
      });
      return step(statements, (rowsByRound) => {
        const results = new Map<Item, LeaseResult>();
        for (const [round, rows] of rowsByRound.entries()) {
          const items = new Map(
            rows.length > 0 ? rounds[round]?.map((item) => [item.lease.insertionId, item]) : [],
          );
          for (const { ticketId, applied, state, expiresAt } of rows) {
            const result: LeaseResult = {
              outcome: applied ? "OK" : "LEASE_LOST",
              state,
              expiresAt: applied ? expiresAt : null,
            };
            results.set(items.get(ticketId) as Item, result);
          }
        }
        return {
          outputs: calls.map((items) => items.map((item) => results.get(item) ?? completed)),
          moved: name === "check" || name === "save steps" ? 0 : all.length,
        };
      });
    },
  };
}

/** Settles leases of any queues, and answers in their order. */
export async function settle<Item extends LeaseItem>(
  { dispatcher }: Store,
  operation: Settlement<Item>,
  items: Item[],
): Promise<LeaseResult[]> {
  const parts = partsOf(operation, items);
  const results: LeaseResult[][] = [];
  // One part goes after another, so that a single call cannot take over the pool, and others get turns in between.
  for (const part of parts) {
    const run = (): Promise<LeaseResult[]> => dispatcher.run(part, weightOfItems(part.input));
    results.push(await (results.length === 0 ? run() : afterCommit(run)));
  }
  return inInputOrder(items, parts, results);
}

export function weightOfItems(items: LeaseItem[]): number {
  let [count, bytes] = [items.length, 0];
  for (const { text, detail, lines, bytes: other = 0 } of items) {
    bytes += (text?.length ?? 0) + (detail?.length ?? 0) + other;
    // A log line is a row, and so costs about as much as a ticket.
    count += lines?.length ?? 0;
  }
  return weightOf(count, bytes, batchBytes);
}

/** Splits a call into parts that are each for one queue, and name no ticket twice. Nearly always there is one. */
export function partsOf<Item extends LeaseItem>(
  operation: Settlement<Item>,
  items: Item[],
): Part<Item[], LeaseResult[]>[] {
  const byQueue = new Map<string, Item[]>();
  for (const item of items) {
    const sameQueue = byQueue.get(item.lease.queue);
    if (sameQueue) sameQueue.push(item);
    else byQueue.set(item.lease.queue, [item]);
  }
  return [...byQueue].flatMap(([queue, own]) => {
    const rounds = inRounds(own);
    return (rounds.length > 1 ? rounds : [own]).map((input) => ({ queue, operation, input }));
  });
}

export function inInputOrder<Item>(
  items: Item[],
  parts: { input: Item[] }[],
  results: LeaseResult[][],
): LeaseResult[] {
  if (parts.length <= 1) return results[0] ?? [];
  const flat = results.flat();
  const byItem = new Map(parts.flatMap((part) => part.input).map((item, index) => [item, flat[index]]));
  return items.map((item) => byItem.get(item) ?? completed);
}

/** A statement needs its tickets sorted and distinct, so a ticket that is named again goes into a later round. */
function inRounds<Item extends LeaseItem>(items: Item[]): Item[][] {
  const rounds: Item[][] = [];
  let previous = -1;
  let round = 0;
  for (const item of items.toSorted((a, b) => a.lease.insertionId - b.lease.insertionId)) {
    round = item.lease.insertionId === previous ? round + 1 : 0;
    previous = item.lease.insertionId;
    rounds[round] ??= [];
    rounds[round]?.push(item);
  }
  return rounds;
}
