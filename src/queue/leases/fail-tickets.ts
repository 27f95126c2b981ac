import { defineFunction } from "../../db/define-function.ts";
import { booleanArray, integerArray, textArray } from "../../db/sql-types.ts";
import { checkRange, type Maybe } from "../../model/checks.ts";
import { storableDetail, storableMessage } from "../../model/failure-text.ts";
import { parseLease } from "../../model/lease.ts";
import { type LeaseItem, leaseArguments, leaseColumns, type Settlement, settlement } from "./settle.ts";

interface FailInput {
  lease: string;
  message: string;
  detail?: Maybe<string>;
  retry: boolean;
  retryInMs?: Maybe<number>;
}

export type FailItem = LeaseItem & Pick<FailInput, "retry" | "retryInMs">;

export function checkFailure({ lease, message, detail, retry, retryInMs }: FailInput): FailItem {
  checkRange("retryInMs", retryInMs, 0);
  return {
    lease: parseLease("lease", lease),
    text: storableMessage(message),
    detail: detail == null ? null : storableDetail(detail),
    retry,
    retryInMs,
  };
}

const failTickets = defineFunction(
  "fail_tickets",
  { ...leaseArguments, messages: textArray, details: textArray, retries: booleanArray, delays: integerArray },
  leaseColumns,
);

export const failure: Settlement<FailItem> = settlement("fail", (leases, items) =>
  failTickets({
    ...leases,
    messages: items.map((item) => item.text),
    details: items.map((item) => item.detail),
    retries: items.map((item) => item.retry),
    delays: items.map((item) => item.retryInMs),
  }),
);
