import { integerArray } from "../../db/arrays.ts";
import { checkRange, mapItems } from "../../model/checks.ts";
import { parseLease } from "../../model/lease.ts";
import type { LeaseItem, Settlement } from "./settle.ts";

export type ReleaseItem = LeaseItem & {
  delayMs: number;
  /** The claim lost its caller, so the lease is released unless a repeat of the claim has it. */
  unheard?: boolean;
};

export function checkReleases(leases: string[], delayMs: number): ReleaseItem[] {
  checkRange("delayMs", delayMs, 0);
  return mapItems("leases", leases, (lease) => ({ lease: parseLease("", lease), delayMs }));
}

export const release: Settlement<ReleaseItem> = {
  name: "release_tickets",
  columns: (items) => [
    integerArray(items.map((item) => item.delayMs)),
    items.map((item) => item.unheard ?? false),
  ],
};
