import { defineFunction } from "../../db/define-function.ts";
import { mapItems } from "../../model/checks.ts";
import { type LeaseResult, parseLease } from "../../model/lease.ts";
import type { Store } from "../dispatch/store.ts";
import { leaseArguments, leaseColumns, settle, settlement } from "./settle.ts";

const check = settlement("check", defineFunction("check_leases", leaseArguments, leaseColumns));

/** Tells a worker whether its leases are still current. It goes the way of settlements so that concurrent calls merge. */
export function checkLeases(store: Store, leases: string[]): Promise<LeaseResult[]> {
  return settle(
    store,
    check,
    mapItems("leases", leases, (lease) => ({ lease: parseLease("", lease) })),
  );
}
