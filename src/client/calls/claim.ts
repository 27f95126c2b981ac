import { splitAnswers } from "../../model/batcher.ts";
import { checkRange } from "../../model/checks.ts";
import { limits } from "../../model/limits.ts";
import { checkOptions } from "../check-options.ts";
import {
  ClaimTicketsDocument,
  type ClaimTicketsVariables,
  type CompleteInput,
  ExchangeTicketsDocument,
  type ExchangeTicketsVariables,
} from "../generated.ts";
import { present } from "../transport/errors.ts";
import { merger, type Size } from "../transport/merger.ts";
import type { Abortable, Policy, Request } from "../transport/request.ts";
import { newRequestId } from "../transport/request-id.ts";
import { snapshot } from "../transport/snapshot.ts";
import { take } from "../transport/take.ts";
import type { Claim, LeaseResult } from "../types.ts";

export type ClaimOptions = ClaimTicketsVariables & Abortable;

export type ExchangeOptions = Omit<ExchangeTicketsVariables, "complete">;

export interface ClaimCalls {
  /** Merges with concurrent claims on the same terms, unless it waits or has a requestId or a signal. */
  claimTickets<Payload = unknown>(options?: ClaimOptions): Promise<Claim<Payload>[]>;
  /** Completes tickets and claims more, in one commit. It never waits. */
  exchangeTickets<Payload = unknown>(
    complete: readonly CompleteInput[],
    options?: ExchangeOptions,
  ): Promise<{ completed: LeaseResult[]; claims: Claim<Payload>[] }>;
}

export function claimCalls(request: Request): ClaimCalls {
  const send = async (variables: ClaimTicketsVariables, policy: Policy): Promise<Claim[]> =>
    present((await request(ClaimTicketsDocument, variables, policy)).claimTickets);

  function claim({ signal, requestId, ...terms }: ClaimOptions, since?: number): Promise<Claim[]> {
    return take(send, { ...terms, requestId: requestId ?? newRequestId() }, { takes: true, signal, since });
  }

  const merge = merger<Size & { terms: ClaimOptions }, Claim[] | Promise<Claim[]>>(async (calls, since) => {
    const counts = calls.map((call) => call.count);
    const claims = await claim(
      { ...calls[0]?.terms, limit: counts.reduce((sum, count) => sum + count) },
      since,
    );
    // An answer stops early when its payloads are large, so only an empty one shows that the queue is empty.
    return splitAnswers(claims, counts).map((own, index) =>
      own.length === 0 && claims.length > 0 ? merged(calls[index]?.terms ?? {}) : own,
    );
  });

  async function merged(terms: ClaimOptions): Promise<Claim[]> {
    const count = terms.limit ?? 1;
    checkRange("limit", count, 1, limits.listItems);
    return merge(JSON.stringify([terms.queue, terms.band, terms.leaseMs, terms.worker]), {
      count,
      bytes: 0,
      terms,
    });
  }

  return {
    async exchangeTickets<Payload>(inputs: readonly CompleteInput[], given: ExchangeOptions = {}) {
      const options = checkOptions(given, ["queue", "band", "limit", "leaseMs", "worker", "requestId"]);
      const variables = {
        ...options,
        complete: snapshot(inputs).values,
        requestId: options.requestId ?? newRequestId(),
      };
      const { completed, claims } = present(
        (await request(ExchangeTicketsDocument, variables, { repeatable: true })).exchangeTickets,
      );
      return { completed, claims: claims as Claim<Payload>[] };
    },
    async claimTickets<Payload>(given: ClaimOptions = {}) {
      const options = checkOptions(given, [
        "requestId",
        "queue",
        "band",
        "limit",
        "waitMs",
        "leaseMs",
        "worker",
        "signal",
      ]);
      const alone =
        options.waitMs ||
        options.signal ||
        options.requestId != null ||
        !Number.isInteger(options.limit ?? 1);
      return (alone ? claim(options) : merged({ ...options })) as Promise<Claim<Payload>[]>;
    },
  };
}
