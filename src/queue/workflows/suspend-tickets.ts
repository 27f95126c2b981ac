import { defineFunction } from "../../db/define-function.ts";
import { booleanArray, jsonArray, textArray } from "../../db/sql-types.ts";
import { checkText, type Maybe, mapItems } from "../../model/checks.ts";
import { badInput } from "../../model/errors.ts";
import { parseLease } from "../../model/lease.ts";
import { limits } from "../../model/limits.ts";
import type { Instant } from "../../model/ticket.ts";
import {
  type LeaseItem,
  leaseArguments,
  leaseColumns,
  type Settlement,
  settlement,
} from "../leases/settle.ts";

interface Wait {
  forChildren?: Maybe<boolean>;
  forSignal?: Maybe<string>;
  forAny?: Maybe<string[]>;
  until?: Maybe<Instant>;
}

export type SuspendItem = LeaseItem & Wait;

export function checkSuspension({ lease, ...wait }: Wait & { lease: string }): SuspendItem {
  checkText("forSignal", wait.forSignal);
  if (wait.forChildren && wait.forSignal != null)
    throw badInput("forSignal", "and forChildren cannot both be given");
  if (wait.forAny && (wait.forChildren || wait.forSignal != null))
    throw badInput("forAny", "cannot be given with forChildren or forSignal");
  if (wait.forAny && wait.forAny.length > limits.steps)
    throw badInput("forAny", `may have at most ${limits.steps} items`, "TOO_LARGE");
  mapItems("forAny", wait.forAny ?? [], (name) => checkText("", name));
  return { lease: parseLease("lease", lease), ...wait };
}

const suspendTickets = defineFunction(
  "suspend_tickets",
  {
    ...leaseArguments,
    awaitChildren: booleanArray,
    givenSignals: textArray,
    untils: textArray,
    anyNames: jsonArray,
  },
  leaseColumns,
);

export const suspension: Settlement<SuspendItem> = settlement("suspend", (leases, items) =>
  suspendTickets({
    ...leases,
    awaitChildren: items.map((item) => item.forChildren),
    anyNames: items.map(({ forAny }) => forAny && JSON.stringify(forAny)),
    givenSignals: items.map((item) => item.forSignal),
    untils: items.map(({ until }) => (until == null ? null : new Date(until).toISOString())),
  }),
);
