import { defineFunction } from "../../db/define-function.ts";
import { booleanArray, textArray } from "../../db/sql-types.ts";
import { checkText, type Maybe } from "../../model/checks.ts";
import { badInput } from "../../model/errors.ts";
import { parseLease } from "../../model/lease.ts";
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
  until?: Maybe<Instant>;
}

export type SuspendItem = LeaseItem & Wait;

export function checkSuspension({ lease, ...wait }: Wait & { lease: string }): SuspendItem {
  checkText("forSignal", wait.forSignal);
  if (wait.forChildren && wait.forSignal != null)
    throw badInput("forSignal", "and forChildren cannot both be given");
  return { lease: parseLease("lease", lease), ...wait };
}

const suspendTickets = defineFunction(
  "suspend_tickets",
  { ...leaseArguments, awaitChildren: booleanArray, signals: textArray, untils: textArray },
  leaseColumns,
);

export const suspension: Settlement<SuspendItem> = settlement("suspend", (leases, items) =>
  suspendTickets({
    ...leases,
    awaitChildren: items.map((item) => item.forChildren),
    signals: items.map((item) => item.forSignal),
    untils: items.map(({ until }) => (until == null ? null : new Date(until).toISOString())),
  }),
);
