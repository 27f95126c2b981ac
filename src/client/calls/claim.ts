import { checkRange } from "../../model/checks.ts";
import { limits } from "../../model/limits.ts";
import { checkOptions } from "../check-options.ts";
import { ClaimTicketsDocument, type ClaimTicketsVariables } from "../generated.ts";
import { present } from "../transport/errors.ts";
import { Merger, type Weight } from "../transport/merger.ts";
import type { Abortable, Policy, Request } from "../transport/request.ts";
import { newRequestId } from "../transport/request-id.ts";
import { take } from "../transport/take.ts";
import type { Claim } from "../types.ts";

export type ClaimOptions = ClaimTicketsVariables & Abortable;

export interface ClaimCalls {
  /** Merges with concurrent claims on the same terms, unless it waits or has a requestId or a signal. */
  claimTickets<Payload = unknown>(options?: ClaimOptions): Promise<Claim<Payload>[]>;
}

export function claimCalls(request: Request): ClaimCalls {
  const send = async (variables: ClaimTicketsVariables, policy: Policy): Promise<Claim[]> =>
    present((await request(ClaimTicketsDocument, variables, policy)).claimTickets);

  function claim({ signal, requestId, ...terms }: ClaimOptions, since?: number): Promise<Claim[]> {
    return take(send, { ...terms, requestId: requestId ?? newRequestId() }, { takes: true, signal, since });
  }

  const merger = new Merger<Weight & { terms: ClaimOptions }, Claim[] | Promise<Claim[]>>(
    async (calls, since) => {
      const limit = calls.reduce((sum, call) => sum + call.count, 0);
      const claims = await claim({ ...calls[0]?.terms, limit }, since);
      let given = 0;
      return calls.map((call) => {
        const share = claims.slice(given, given + call.count);
        given += call.count;
        // An answer stops early when its payloads are large, so only an empty one shows an empty queue.
        return share.length === 0 && claims.length > 0 ? merged(call.terms) : share;
      });
    },
  );

  async function merged(terms: ClaimOptions): Promise<Claim[]> {
    const count = terms.limit ?? 1;
    checkRange("limit", count, 1, limits.listItems);
    return merger.add(JSON.stringify([terms.queue, terms.band, terms.leaseMs, terms.worker]), {
      count,
      bytes: 0,
      terms,
    });
  }

  return {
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
