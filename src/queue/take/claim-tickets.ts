import { hexArray, integerArray, textArray } from "../../db/arrays.ts";
import { only } from "../../db/database.ts";
import type { Presence } from "../../model/caller.ts";
import { checkRange, checkText, type Maybe } from "../../model/checks.ts";
import { type Claim, formatLease } from "../../model/lease.ts";
import { checkReleases, type ReleaseItem } from "../leases/release-tickets.ts";
import type { Settle } from "../leases/settle.ts";
import { randomHex } from "../random-hex.ts";
import type { Store } from "../store.ts";
import { parseServed, type TakeRow, takenFrom, takeParameters } from "./served-ticket.ts";
import { checkTake, type TakeOptions, takers } from "./takers.ts";

export interface ClaimOptions extends TakeOptions {
  leaseMs?: Maybe<number>;
  worker?: Maybe<string>;
}

export type ClaimTickets = (presence: Presence, options: ClaimOptions) => Promise<Claim[]>;

const statement = {
  name: "claim_tickets",
  text: "select * from ticketq.claim_tickets($1, $2, $3, $4, $5, $6, $7, $8)",
};

interface Row extends TakeRow {
  default_lease_ms: number;
}

export function ticketClaimer({ db, signals, meter }: Store, release: Settle<ReleaseItem>): ClaimTickets {
  const take = takers<ClaimOptions, Claim>(signals, async (request) => {
    const { queue, calls } = request;
    const nonces = calls.map(randomHex);
    const row = only(
      await db.run<Row>(statement, [
        ...takeParameters(request),
        hexArray(nonces),
        textArray(calls.map((call) => call.worker)),
        integerArray(calls.map((call) => call.leaseMs)),
      ]),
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
    if (tickets.length > 0) meter.batch(statement.name, tickets.length);
    return takenFrom(row, claims);
  });

  return async (presence, options) => {
    checkTake(options);
    checkRange("leaseMs", options.leaseMs, 1);
    checkText("worker", options.worker);
    const taking = take(options, presence);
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
  };
}
