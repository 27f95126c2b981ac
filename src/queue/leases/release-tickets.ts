import { defineFunction } from "../../db/define-function.ts";
import { booleanArray, integerArray, textArray } from "../../db/sql-types.ts";
import { checkRange, type Maybe, mapItems } from "../../model/checks.ts";
import { type LeaseResult, parseLease } from "../../model/lease.ts";
import type { PauseScope } from "../../model/queue.ts";
import type { Store } from "../dispatch/store.ts";
import {
  type LeaseItem,
  leaseArguments,
  leaseColumns,
  type Settlement,
  settle,
  settlement,
} from "./settle.ts";

export type ReleaseItem = LeaseItem & {
  delayMs: number;
  pause?: Maybe<PauseScope>;
  /** The claim lost its caller, so the lease is released unless a repeat of the claim has it. */
  unheard?: boolean;
};

const releaseLeases = defineFunction(
  "release_tickets",
  { ...leaseArguments, delays: integerArray, unheard: booleanArray, pauses: textArray },
  leaseColumns,
);

export const release: Settlement<ReleaseItem> = settlement("release", (leases, items) =>
  releaseLeases({
    ...leases,
    delays: items.map((item) => item.delayMs),
    unheard: items.map((item) => item.unheard),
    pauses: items.map((item) => item.pause),
  }),
);

export async function releaseTickets(
  store: Store,
  leases: string[],
  delayMs: number,
  pause: Maybe<PauseScope>,
): Promise<LeaseResult[]> {
  checkRange("delayMs", delayMs, 0);
  const items = mapItems("leases", leases, (lease) => ({ lease: parseLease("", lease), delayMs, pause }));
  if (pause === "GROUP")
    for (const queue of new Set(items.map(({ lease }) => lease.queue))) await store.prepareForGroups(queue);
  return settle(store, release, items);
}
