import { hexArray, integerArray, textArray } from "../../db/arrays.ts";
import { type Arguments, placeholders } from "../../db/carpool.ts";
import { only } from "../../db/database.ts";
import { installed } from "../../db/functions.ts";
import type { Presence } from "../../model/caller.ts";
import { checkRange, checkText, type Maybe } from "../../model/checks.ts";
import { type Claim, formatLease } from "../../model/lease.ts";
import { checkReleases, type ReleaseItem } from "../leases/release-tickets.ts";
import type { Settle } from "../leases/settle.ts";
import { randomHex } from "../random-hex.ts";
import type { Store } from "../store.ts";
import { lines } from "./lines.ts";
import { parseServed, type TakeRow, takenFrom, takeParameters, wantedBy } from "./served-ticket.ts";
import { checkTake, type Take, type TakeOptions } from "./take.ts";

export interface ClaimOptions extends TakeOptions {
  leaseMs?: Maybe<number>;
  worker?: Maybe<string>;
}

export type ClaimTickets = (presence: Presence, options: ClaimOptions) => Promise<Claim[]>;

/**
 * If claims are waiting on this replica, runs a create and then their claim as one statement, which saves
 * the new ticket a round trip and a commit. Gives the create's rows, or undefined if nobody waits.
 */
export type ClaimAlong = <Created extends object>(createValues: Arguments) => Promise<Created[]> | undefined;

/** The claim's first argument depends on the create, which fixes their order. */
const createAndClaim = {
  name: "create_and_claim",
  text: `
    select * from ${installed("create_tickets")}(${placeholders(1, 14)}) c,
      ${installed("claim_tickets")}(case when c.ids is not null then $1 end, ${placeholders(15, 7)})`,
};

interface Row extends TakeRow {
  default_lease_ms: number;
}

export function ticketClaimer(
  { db, signals, meter }: Store,
  release: Settle<ReleaseItem>,
): { claimTickets: ClaimTickets; claimAlong: ClaimAlong } {
  const runAlone = (values: Arguments, wanted: number): Promise<Row[]> =>
    db.call("claim_tickets", values, wanted);

  const takeBy =
    (run: typeof runAlone): Take<ClaimOptions, Claim> =>
    async (request) => {
      const { queue, calls } = request;
      const nonces = calls.map(randomHex);
      const row = only(
        await run(
          [
            ...takeParameters(request),
            hexArray(nonces),
            textArray(calls.map((call) => call.worker)),
            integerArray(calls.map((call) => call.leaseMs)),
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

  const lineOf = lines(signals, takeBy(runAlone));

  async function claimTickets(presence: Presence, options: ClaimOptions): Promise<Claim[]> {
    checkTake(options);
    checkRange("leaseMs", options.leaseMs, 1);
    checkText("worker", options.worker);
    const taking = lineOf(options.queue, options.band).join(options, presence);
    if (options.waitMs > 0) meter.waitingClaims(1);
    const claims = await (options.waitMs > 0 ? taking.finally(() => meter.waitingClaims(-1)) : taking);
    // The caller left while its statement ran. Nobody will hear of these leases, so they need not lapse.
    if (presence.ended)
      await release(
        checkReleases(
          claims.map((claim) => claim.lease),
          0,
        ),
      );
    presence.throwIfEnded();
    return claims;
  }

  function claimAlong<Created extends object>(createValues: Arguments): Promise<Created[]> | undefined {
    let both: Promise<(Created & Row)[]> | undefined;
    lineOf(createValues[0]).lookWith(
      takeBy((values, wanted) => {
        both = db.run<Created & Row>(createAndClaim, [...createValues, ...values.slice(1)]);
        // A create that is refused must not fail the claims.
        return both.catch(() => runAlone(values, wanted));
      }),
    );
    return both;
  }

  return { claimTickets, claimAlong };
}
