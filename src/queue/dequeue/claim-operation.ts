import { column, defineFunction } from "../../db/define-function.ts";
import { hexArray, integerArray, textArray } from "../../db/sql-types.ts";
import type { Maybe } from "../../model/checks.ts";
import { type Claim, formatLease } from "../../model/lease.ts";
import type { Operation } from "../dispatch/dispatcher.ts";
import { randomHex } from "../dispatch/random-hex.ts";
import {
  type Dequeued,
  type DequeueOptions,
  dequeueArguments,
  dequeueColumns,
  dequeueOperations,
} from "./dequeue.ts";

export interface ClaimCall extends DequeueOptions {
  leaseMs?: Maybe<number>;
  worker?: Maybe<string>;
  /** Sixteen hex digits that stand for the requestId. */
  request: string | undefined;
}

const columns = { ...dequeueColumns, defaultLeaseMs: column<number>() };

const claimTickets = defineFunction(
  "claim_tickets",
  {
    ...dequeueArguments,
    nonces: hexArray,
    workers: textArray,
    leaseLengths: integerArray,
    requests: hexArray,
  },
  columns,
);

/** Gives the operation that claims from one band, or from all. The leases of one call share a random nonce. */
export function claimOperations(): (band: Maybe<string>) => Operation<ClaimCall, Dequeued<Claim>> {
  return dequeueOperations<ClaimCall, typeof columns, Claim>({
    name: "claim",
    state: "CLAIMED",
    prepare(shared, calls) {
      const nonces = calls.map(randomHex);
      return {
        statement: claimTickets({
          ...shared,
          nonces,
          workers: calls.map((call) => call.worker),
          leaseLengths: calls.map((call) => call.leaseMs),
          requests: calls.map((call) => call.request),
        }),
        itemsOf(tickets, { at, defaultLeaseMs }, index) {
          const leaseMs = calls[index]?.leaseMs ?? defaultLeaseMs;
          return tickets.map((ticket) => {
            const expiresAt = at + Math.min(leaseMs, ticket.optionalFields?.timeoutMs ?? leaseMs);
            ticket.attempt++;
            ticket.startedAt = at;
            ticket.worker = calls[index]?.worker ?? null;
            ticket.leaseExpiresAt = expiresAt;
            return {
              lease: formatLease(ticket.insertionId, nonces[index] ?? "", ticket.queue),
              expiresAt,
              ticket,
            };
          });
        },
      };
    },
  });
}
