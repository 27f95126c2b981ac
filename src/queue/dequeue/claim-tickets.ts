import { hexArray, integerArray, textArray } from "../../db/arrays.ts";
import { type Arguments, placeholders } from "../../db/carpool.ts";
import { onlyRow } from "../../db/database.ts";
import { afterCommit, isRefusedStatement, isRolledBack, violates } from "../../db/errors.ts";
import { installed } from "../../db/functions.ts";
import { fullBatch } from "../../model/batching.ts";
import type { Caller, Cancellation } from "../../model/caller.ts";
import { checkRange, checkText, type Maybe } from "../../model/checks.ts";
import { changedNothing } from "../../model/errors.ts";
import { type Claim, formatLease, parseLease } from "../../model/lease.ts";
import { randomHex } from "../dispatch/random-hex.ts";
import { digestOf } from "../dispatch/request-ids.ts";
import type { Store } from "../dispatch/store.ts";
import type { ReleaseItem } from "../leases/release-tickets.ts";
import type { Settle } from "../leases/settle.ts";
import { lines } from "./lines.ts";
import { repeatClaim } from "./repeat-claim.ts";
import { parseServed, type TakeRow, takenFrom, takeParameters, wantedBy } from "./served-ticket.ts";
import { checkTake, type Take, type TakeOptions } from "./take.ts";

export interface ClaimOptions extends TakeOptions {
  leaseMs?: Maybe<number>;
  worker?: Maybe<string>;
  requestId?: Maybe<string>;
}

interface ClaimCall extends ClaimOptions {
  /** Sixteen hex digits that stand for the requestId. */
  request: string | undefined;
}

export type ClaimTickets = (caller: Caller, options: ClaimOptions) => Promise<Claim[]>;

/**
 * If claims are waiting on this replica, runs a create and then their claim as one statement, which saves
 * the new ticket a round trip and a commit. Gives the create's rows, or undefined if nobody waits.
 */
export type ClaimAlong = <Created extends object>(createValues: Arguments) => Promise<Created[]> | undefined;

/** Referring to `c.ids` makes Postgres run the create first, so that the claim sees its rows. */
const createAndClaim = {
  name: "create_and_claim",
  text: `
    select * from ${installed("create_tickets")}(${placeholders(1, 14)}) c,
      ${installed("claim_tickets")}(case when c.ids is not null then $1 end, ${placeholders(15, 8)})`,
};

interface Row extends TakeRow {
  default_lease_ms: number;
}

export function ticketClaimer(
  { db, notifier, meter }: Store,
  release: Settle<ReleaseItem>,
): { claimTickets: ClaimTickets; claimAlong: ClaimAlong } {
  const runAlone = (values: Arguments, wanted: number): Promise<Row[]> =>
    db.call("claim_tickets", values, wanted);

  const takeBy =
    (run: typeof runAlone): Take<ClaimCall, Claim> =>
    async (request) => {
      const { queue, calls } = request;
      const nonces = calls.map(randomHex);
      const row = onlyRow(
        await run(
          [
            ...takeParameters(request),
            hexArray(nonces),
            textArray(calls.map((call) => call.worker)),
            integerArray(calls.map((call) => call.leaseMs)),
            hexArray(calls.map((call) => call.request)),
          ],
          wantedBy(request),
        ),
      );
      const tickets = parseServed(queue, "CLAIMED", row.tickets);
      const claims: Claim[] = [];
      for (const [index, { limit, leaseMs, worker }] of calls.entries()) {
        const expiresAt = row.at + (leaseMs ?? row.default_lease_ms);
        for (const ticket of tickets.slice(claims.length, claims.length + limit)) {
          ticket.attempt++;
          ticket.worker = worker ?? null;
          ticket.leaseExpiresAt = expiresAt;
          claims.push({
            lease: formatLease(ticket.insertionId, nonces[index] ?? "", queue),
            expiresAt,
            ticket,
          });
        }
      }
      if (claims.length > 0) meter.batch("claim_tickets", claims.length);
      return takenFrom(row, claims);
    };

  const lineOf = lines(notifier, takeBy(runAlone));

  /** How many tries of each request are waiting here. There are two when a connection went silent. */
  const waitingTries = new Map<string | undefined, number>();

  async function counted({ queue, request }: ClaimCall, taking: Promise<Claim[]>): Promise<Claim[]> {
    meter.waitingClaims(1);
    waitingTries.set(request, (waitingTries.get(request) ?? 0) + 1);
    try {
      const claims = await taking;
      // A line is not woken by its own take, and the other try has to find these leases before its wait ends.
      if (request && claims.length > 0 && waitingTries.get(request) !== 1) notifier.changed(queue);
      return claims;
    } finally {
      meter.waitingClaims(-1);
      const others = (waitingTries.get(request) ?? 1) - 1;
      if (others > 0) waitingTries.set(request, others);
      else waitingTries.delete(request);
    }
  }

  async function claim(call: ClaimCall, cancellation: Cancellation): Promise<Claim[]> {
    const taking = lineOf(call.queue, call.band).join(call, cancellation);
    const claims = await (call.waitMs > 0 ? counted(call, taking) : taking);
    // The caller left while its statement ran. Nobody will hear of these leases, so they need not lapse.
    if (cancellation.reason) {
      const items = claims.map(({ lease }) => ({ lease: parseLease("", lease), delayMs: 0, unheard: true }));
      await afterCommit(() => release(items));
    }
    cancellation.throwIfAborted();
    return claims;
  }

  async function claimTickets(caller: Caller, options: ClaimOptions): Promise<Claim[]> {
    const { queue, requestId, leaseMs, worker } = options;
    checkTake(options);
    checkRange("leaseMs", leaseMs, 1);
    checkText("worker", worker);
    const request =
      requestId == null ? undefined : digestOf(caller, "claimTickets", queue, requestId, "hex").slice(0, 16);
    const deadline = performance.now() + options.waitMs;
    for (let { waitMs } = options; ; waitMs = Math.max(0, Math.ceil(deadline - performance.now()))) {
      try {
        return await claim({ ...options, waitMs, request }, caller.cancellation);
      } catch (error) {
        // Repeats are rare, so a call is tried first and looked up only if it is turned down.
        if (!request || !violates(error, "leases_by_request")) throw error;
        const claims = await db.lookUp(caller, () => repeatClaim(db, request));
        if (claims.length > 0) return claims;
      }
    }
  }

  function claimAlong<Created extends object>(createValues: Arguments): Promise<Created[]> | undefined {
    let both: Promise<(Created & Row)[]> | undefined;
    lineOf(createValues[0]).lookWith(
      takeBy((values, wanted) => {
        both = db.run<Created & Row>(createAndClaim, [...createValues, ...values.slice(1)]);
        // A create that is refused must not fail the claims. If it may have committed, though, so may their leases.
        return both.catch((error: unknown) => {
          if (!isRolledBack(error) && !changedNothing(error)) throw error;
          return runAlone(values, wanted);
        });
      }),
    );
    // Nor must a claim that is refused fail the create.
    return both?.catch((error: unknown) => {
      if (!isRefusedStatement(error)) throw error;
      return db.call<Created>("create_tickets", createValues, fullBatch);
    });
  }

  return { claimTickets, claimAlong };
}
