import { integerArray, jsonArray } from "../../db/arrays.ts";
import { checkRange, type Maybe } from "../../model/checks.ts";
import { jsonText } from "../../model/json-text.ts";
import { parseLease } from "../../model/lease.ts";
import { limits } from "../../model/limits.ts";
import type { LeaseItem, Settlement } from "./settle.ts";

export type ExtendItem = LeaseItem & { leaseMs: Maybe<number> };

export function checkExtension({
  lease,
  leaseMs,
  progress,
}: {
  lease: string;
  leaseMs?: Maybe<number>;
  progress?: unknown;
}): ExtendItem {
  checkRange("leaseMs", leaseMs, 1);
  return {
    lease: parseLease("lease", lease),
    text: jsonText("progress", progress, limits.progressBytes),
    leaseMs,
  };
}

export const extension: Settlement<ExtendItem> = {
  name: "extend_leases",
  columns: (items) => [
    integerArray(items.map((item) => item.leaseMs)),
    jsonArray(items.map((item) => item.text)),
  ],
};
