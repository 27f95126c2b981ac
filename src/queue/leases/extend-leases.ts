import { defineFunction } from "../../db/define-function.ts";
import { idArray, integerArray, jsonArray, textArray } from "../../db/sql-types.ts";
import { checkRange, type Maybe } from "../../model/checks.ts";
import { storableLogLine } from "../../model/failure-text.ts";
import { jsonText } from "../../model/json-text.ts";
import { parseLease } from "../../model/lease.ts";
import { limits } from "../../model/limits.ts";
import { type LeaseItem, leaseArguments, leaseColumns, type Settlement, settlement } from "./settle.ts";

export type ExtendItem = LeaseItem & { leaseMs: Maybe<number> };

interface ExtendInput {
  lease: string;
  leaseMs?: Maybe<number>;
  progress?: unknown;
  log?: Maybe<string[]>;
}

export function checkExtension({ lease, leaseMs, progress, log }: ExtendInput): ExtendItem {
  checkRange("leaseMs", leaseMs, 1);
  return {
    lease: parseLease("lease", lease),
    text: jsonText("progress", progress, limits.progressBytes),
    lines: log?.slice(-limits.logLines).map(storableLogLine),
    leaseMs,
  };
}

const extendLeases = defineFunction(
  "extend_leases",
  {
    ...leaseArguments,
    leaseLengths: integerArray,
    givenProgress: jsonArray,
    logIds: idArray,
    logMessages: textArray,
  },
  leaseColumns,
);

export const extension: Settlement<ExtendItem> = settlement("extend", (leases, items) =>
  extendLeases({
    ...leases,
    leaseLengths: items.map((item) => item.leaseMs),
    givenProgress: items.map((item) => item.text),
    logIds: items.flatMap(({ lease, lines = [] }) => lines.map(() => lease.insertionId)),
    logMessages: items.flatMap(({ lines = [] }) => lines),
  }),
);
