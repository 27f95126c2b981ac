import { integerArray } from "../../db/arrays.ts";
import { checkRange, mapItems } from "../../model/checks.ts";
import { parseLease } from "../../model/lease.ts";
import type { LeaseItem, Settlement } from "./settle.ts";

export type ReleaseItem = LeaseItem & { delayMs: number };

export function checkReleases(leases: string[], delayMs: number): ReleaseItem[] {
  checkRange("delayMs", delayMs, 0);
  return mapItems("leases", leases, (lease) => ({ lease: parseLease("", lease), delayMs }));
}

export const release: Settlement<ReleaseItem> = {
  name: "release_tickets",
  columns: (items) => [integerArray(items.map((item) => item.delayMs))],
};
