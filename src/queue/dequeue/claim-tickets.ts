import { afterCommit, violates } from "../../db/errors.ts";
import type { Caller } from "../../model/caller.ts";
import { checkRange, checkText, type Maybe } from "../../model/checks.ts";
import { badInput } from "../../model/errors.ts";
import { type Claim, type LeaseResult, parseLease } from "../../model/lease.ts";
import { limits } from "../../model/limits.ts";
import { digestOf } from "../dispatch/request-ids.ts";
import type { Store } from "../dispatch/store.ts";
import { completion } from "../leases/complete-tickets.ts";
import { release } from "../leases/release-tickets.ts";
import { inInputOrder, type LeaseItem, partsOf, settle, weightOfItems } from "../leases/settle.ts";
import { type ClaimCall, claimOperations } from "./claim-operation.ts";
import { checkDequeue, dequeue } from "./dequeue.ts";
import { repeatClaim } from "./repeat-claim.ts";

export type ClaimOptions = Omit<ClaimCall, "request"> & { requestId?: Maybe<string> };

export interface Exchange {
  completed: LeaseResult[];
  claims: Claim[];
}

export interface Claimer {
  claimTickets(caller: Caller, options: ClaimOptions): Promise<Claim[]>;
  /** Completes tickets and claims more, in one commit. */
  exchangeTickets(
    caller: Caller,
    completions: LeaseItem[],
    options: Omit<ClaimOptions, "waitMs">,
  ): Promise<Exchange>;
}

function checkClaim(caller: Caller, field: string, options: ClaimOptions): ClaimCall {
  const { queue, requestId } = options;
  checkDequeue(options);
  checkRange("leaseMs", options.leaseMs, 1);
  checkText("worker", options.worker);
  const request =
    requestId == null ? undefined : digestOf(caller, field, queue, requestId, "hex").slice(0, 16);
  return { ...options, request };
}

/** The database refuses a claim whose requestId has leases already. Repeats are rare, so only then are those looked up. */
const isRepeat = (error: unknown): boolean => violates(error, "leases_by_request");

export function ticketClaimer(store: Store): Claimer {
  const { db, dispatcher, meter, seenWorkers, waitLists } = store;
  const operationFor = claimOperations();

  /** If the caller left while its statement ran, nobody will hear of these leases, so they are released at once. */
  async function unlessCancelled({ cancellation }: Caller, claims: Claim[]): Promise<Claim[]> {
    if (!cancellation.reason) return claims;
    const items = claims.map(({ lease }) => ({ lease: parseLease("", lease), delayMs: 0, unheard: true }));
    await afterCommit(() => settle(store, release, items));
    throw cancellation.reason;
  }

  async function claim(caller: Caller, call: ClaimCall): Promise<Claim[]> {
    const deadline = performance.now() + call.waitMs;
    try {
      return await unlessCancelled(
        caller,
        await dequeue(store, operationFor(call.band), call, caller.cancellation),
      );
    } catch (error) {
      const { request } = call;
      if (!request || !isRepeat(error)) throw error;
      const claims = await db.lookUp(caller, () => repeatClaim(db, request));
      // If those leases have ended meanwhile, the claim starts afresh.
      const waitMs = Math.max(0, Math.ceil(deadline - performance.now()));
      return claims.length > 0 ? claims : claim(caller, { ...call, waitMs });
    }
  }

  async function exchange(caller: Caller, completions: LeaseItem[], call: ClaimCall): Promise<Exchange> {
    const parts = partsOf(completion, completions);
    if (parts.length > limits.exchangeQueues) {
      throw badInput(
        "complete",
        `may have the leases of ${limits.exchangeQueues} queues at most, and should name each ticket once`,
        "TOO_LARGE",
      );
    }
    const operation = operationFor(call.band);
    const weight = Math.max(call.limit, weightOfItems(completions));
    waitLists.wake(call.queue, operation.name);
    try {
      const claimPart = { queue: call.queue, operation, input: call };
      const [results, { items, cutShort }] = await dispatcher.runAfter(
        parts,
        claimPart,
        weight,
        caller.cancellation,
      );
      // Only an empty answer may mean that the queue is empty, so a claim that found no room in this one goes again.
      const claims =
        items.length === 0 && cutShort ? () => claim(caller, call) : () => unlessCancelled(caller, items);
      return { completed: inInputOrder(completions, parts, results), claims: await afterCommit(claims) };
    } catch (error) {
      if (!isRepeat(error)) throw error;
      // The first try committed. Completing again changes nothing, and gives the same outcomes.
      const completed = await settle(store, completion, completions);
      return { completed, claims: await afterCommit(() => claim(caller, call)) };
    }
  }

  const noting = <T>({ queue, worker }: ClaimCall, answer: Promise<T>): Promise<T> =>
    worker == null ? answer : seenWorkers.during(queue, worker, answer);

  return {
    async claimTickets(caller, options) {
      const call = checkClaim(caller, "claimTickets", options);
      if (call.waitMs === 0) return noting(call, claim(caller, call));
      meter.waitingClaims(1);
      return noting(call, claim(caller, call)).finally(() => meter.waitingClaims(-1));
    },

    async exchangeTickets(caller, completions, options) {
      const call = checkClaim(caller, "exchangeTickets", { ...options, waitMs: 0 });
      return noting(call, exchange(caller, completions, call));
    },
  };
}
