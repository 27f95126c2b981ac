import { integerArray, textArray } from "../../db/arrays.ts";
import { checkRange, type Maybe } from "../../model/checks.ts";
import { storableDetail, storableMessage } from "../../model/failure-text.ts";
import { parseLease } from "../../model/lease.ts";
import type { LeaseItem, Settlement } from "./settle.ts";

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

export const failure: Settlement<FailItem> = {
  name: "fail_tickets",
  columns: (items) => [
    textArray(items.map((item) => item.text)),
    items.map((item) => item.retry),
    integerArray(items.map((item) => item.retryInMs)),
    textArray(items.map((item) => item.detail)),
  ],
};
