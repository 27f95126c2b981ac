import { splitAnswers } from "../../model/batcher.ts";
import { checkOptions } from "../check-options.ts";
import {
  CheckLeasesDocument,
  type CompleteInput,
  CompleteTicketsDocument,
  type ExtendInput,
  ExtendLeasesDocument,
  type FailInput,
  FailTicketsDocument,
  type PauseScope,
  ReleaseTicketsDocument,
  SaveStepsDocument,
  type StepInput,
  type SuspendInput,
  SuspendTicketsDocument,
} from "../generated.ts";
import type { Document } from "../transport/document.ts";
import { present } from "../transport/errors.ts";
import { merger } from "../transport/merger.ts";
import type { Request } from "../transport/request.ts";
import { type Snapshot, snapshot } from "../transport/snapshot.ts";
import type { LeaseResult } from "../types.ts";

/** Each answers in input order. All are fenced by the lease, and so safe to send again. */
export interface LeaseCalls {
  completeTickets<Result>(inputs: readonly (CompleteInput & { result?: Result })[]): Promise<LeaseResult[]>;
  failTickets(inputs: readonly FailInput[]): Promise<LeaseResult[]>;
  /** Whether each is still current. It changes nothing. */
  checkLeases(leases: string[]): Promise<LeaseResult[]>;
  extendLeases(inputs: readonly ExtendInput[]): Promise<LeaseResult[]>;
  saveSteps(inputs: readonly StepInput[]): Promise<LeaseResult[]>;
  suspendTickets(inputs: readonly SuspendInput[]): Promise<LeaseResult[]>;
  releaseTickets(
    leases: string[],
    options?: { delayMs?: number; pause?: PauseScope },
  ): Promise<LeaseResult[]>;
}

export function leaseCalls(request: Request): LeaseCalls {
  function merged<Data, Input extends object>(
    query: Document<Data, { inputs: Input[] }>,
    resultsOf: (data: Data) => LeaseResult[] | null,
  ): (inputs: readonly Input[]) => Promise<LeaseResult[]> {
    const merge = merger<Snapshot<Input>, LeaseResult[]>(async (calls, since) => {
      const inputs = calls.flatMap((call) => call.values);
      const results = present(
        resultsOf(await request(query, { inputs }, { repeatable: true, checked: true, since })),
      );
      return splitAnswers(
        results,
        calls.map((call) => call.count),
      );
    });
    return async (inputs) => merge("", snapshot(inputs, { listed: true }));
  }

  return {
    completeTickets: merged(CompleteTicketsDocument, (data) => data.completeTickets),
    failTickets: merged(FailTicketsDocument, (data) => data.failTickets),
    extendLeases: merged(ExtendLeasesDocument, (data) => data.extendLeases),
    saveSteps: merged(SaveStepsDocument, (data) => data.saveSteps),
    suspendTickets: merged(SuspendTicketsDocument, (data) => data.suspendTickets),
    checkLeases: async (leases) =>
      (await request(CheckLeasesDocument, { leases }, { repeatable: true })).checkLeases,
    releaseTickets: async (leases, options = {}) =>
      present(
        (
          await request(
            ReleaseTicketsDocument,
            { leases, ...checkOptions(options, ["delayMs", "pause"]) },
            { repeatable: true },
          )
        ).releaseTickets,
      ),
  };
}
