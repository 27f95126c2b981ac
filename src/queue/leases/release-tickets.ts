import { defineFunction } from "../../db/define-function.ts";
import { booleanArray, integerArray, textArray } from "../../db/sql-types.ts";
import { checkRange, type Maybe, mapItems } from "../../model/checks.ts";
import { parseLease } from "../../model/lease.ts";
import type { PauseScope } from "../../model/queue.ts";
import { type LeaseItem, leaseArguments, leaseColumns, type Settlement, settlement } from "./settle.ts";

export type ReleaseItem = LeaseItem & {
  delayMs: number;
  pause?: Maybe<PauseScope>;
  /** The claim lost its caller, so the lease is released unless a repeat of the claim has it. */
  unheard?: boolean;
};

export function checkReleases(leases: string[], delayMs: number, pause: Maybe<PauseScope>): ReleaseItem[] {
  checkRange("delayMs", delayMs, 0);
  return mapItems("leases", leases, (lease) => ({ lease: parseLease("", lease), delayMs, pause }));
}

const releaseTickets = defineFunction(
  "release_tickets",
  { ...leaseArguments, delays: integerArray, unheard: booleanArray, pauses: textArray },
  leaseColumns,
);

export const release: Settlement<ReleaseItem> = settlement("release", (leases, items) =>
  releaseTickets({
    ...leases,
    delays: items.map((item) => item.delayMs),
    unheard: items.map((item) => item.unheard),
    pauses: items.map((item) => item.pause),
  }),
);
