import { defineFunction } from "../../db/define-function.ts";
import { boolean, jsonArray, textArray } from "../../db/sql-types.ts";
import type { Maybe } from "../../model/checks.ts";
import { badInput } from "../../model/errors.ts";
import { storableMessage } from "../../model/failure-text.ts";
import { jsonText } from "../../model/json-text.ts";
import { parseLease } from "../../model/lease.ts";
import { type LeaseItem, leaseArguments, leaseColumns, type Settlement, settlement } from "./settle.ts";

interface CompleteInput {
  lease: string;
  result?: unknown;
  resultError?: Maybe<string>;
}

/** Its `text` is the result, and its `detail` says why there is none. */
export function checkCompletion({ lease, result, resultError }: CompleteInput): LeaseItem {
  if (result != null && resultError != null) throw badInput("resultError", "and result cannot both be given");
  return {
    lease: parseLease("lease", lease),
    text: jsonText("result", result),
    detail: resultError == null ? null : storableMessage(resultError),
  };
}

const completeTickets = defineFunction(
  "complete_tickets",
  { ...leaseArguments, givenResults: jsonArray, givenErrors: textArray, isFollowed: boolean },
  leaseColumns,
);

export const completion: Settlement<LeaseItem> = settlement("complete", (leases, items, isFollowed) =>
  completeTickets({
    ...leases,
    givenResults: items.map((item) => item.text),
    givenErrors: items.map((item) => item.detail),
    isFollowed,
  }),
);
