import { integerArray, textArray } from "../../db/arrays.ts";
import { checkRange, type Maybe } from "../../model/checks.ts";
import { parseLease } from "../../model/lease.ts";
import { limits } from "../../model/limits.ts";
import type { LeaseItem, Settlement } from "./settle.ts";

interface FailInput {
  lease: string;
  message: string;
  retry: boolean;
  retryInMs?: Maybe<number>;
}

export type FailItem = LeaseItem & Pick<FailInput, "retry" | "retryInMs">;

export function checkFailure({ lease, message, retry, retryInMs }: FailInput): FailItem {
  checkRange("retryInMs", retryInMs, 0);
  // A worker must always be able to report a failure, so its message is mended and never refused.
  const text = message.slice(0, limits.failureLength).replaceAll("\0", "\ufffd").toWellFormed();
  return { lease: parseLease("lease", lease), text, retry, retryInMs };
}

export const failure: Settlement<FailItem> = {
  name: "fail_tickets",
  columns: (items) => [
    textArray(items.map((item) => item.text)),
    items.map((item) => item.retry),
    integerArray(items.map((item) => item.retryInMs)),
  ],
};
