import { defineFunction } from "../../db/define-function.ts";
import { integerArray, jsonArray } from "../../db/sql-types.ts";
import { checkRange, type Maybe } from "../../model/checks.ts";
import { jsonText } from "../../model/json-text.ts";
import { parseLease } from "../../model/lease.ts";
import { limits } from "../../model/limits.ts";
import { type LeaseItem, leaseArguments, leaseColumns, type Settlement, settlement } from "./settle.ts";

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

const extendLeases = defineFunction(
  "extend_leases",
  { ...leaseArguments, leaseLengths: integerArray, givenProgress: jsonArray },
  leaseColumns,
);

export const extension: Settlement<ExtendItem> = settlement("extend", (leases, items) =>
  extendLeases({
    ...leases,
    leaseLengths: items.map((item) => item.leaseMs),
    givenProgress: items.map((item) => item.text),
  }),
);
