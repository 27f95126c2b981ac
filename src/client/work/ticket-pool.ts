import { Batcher } from "../../model/batcher.ts";
import { TimeSlices } from "../../model/time-slices.ts";
import { type CompleteInput, type ExchangeClaimsData, ExchangeClaimsDocument } from "../generated.ts";
import { traceHandler } from "../tracing.ts";
import { present } from "../transport/errors.ts";
import { weightInMessage } from "../transport/merger.ts";
import type { ClaimedTicket } from "../types.ts";
import type { HeldJob } from "./job.ts";
import { newClaimCall, Pool, type PoolParts } from "./pool.ts";

type TicketHandler = (ticket: ClaimedTicket, job: HeldJob) => unknown;

interface Completion {
  job: HeldJob;
  input: CompleteInput;
}

/** Runs up to `concurrency` handlers, each for one ticket. A completion claims the next ticket for its place. */
export class TicketPool extends Pool {
  protected readonly maySuspend = true;
  readonly #handler: TicketHandler;
  /** Nobody waits for a completion's answer, since `#exchange` deals with every outcome itself. */
  readonly #completions = new Batcher<Completion, never>({
    send: (batch) => this.#exchange(batch),
    // Handlers that are about to start may finish at once, and their results can then go along.
    defer: (flush) => (this.#starts.waiting > 0 ? this.#starts.run(flush) : queueMicrotask(flush)),
    mayBeOneCallsFault: () => false,
  });
  /** Starts the handlers one by one, so that results and renewals get out between those that block. */
  readonly #starts = new TimeSlices();

  constructor(parts: PoolParts, handler: TicketHandler) {
    super(parts);
    this.#handler = handler;
  }

  protected get room(): number {
    return this.settings.concurrency - this.leases.jobs.size;
  }

  protected async fill(limit: number): Promise<void> {
    this.#start(await this.claim(limit));
  }

  protected complete(job: HeldJob, result: unknown): void {
    const completion = this.leases.completionOf(job, result);
    void this.#completions.add(
      "",
      { job, input: present(completion.values[0]) },
      weightInMessage(completion),
    );
    // After a handler that blocked the process, its result leaves before the next handler starts.
    if (this.#starts.waiting > 0 && !this.#starts.hasTime()) this.#completions.flush();
  }

  #start(jobs: HeldJob[]): void {
    for (const job of jobs)
      this.#starts.run(
        () => void this.run(job, () => job.lost ?? traceHandler(job, () => this.#handler(job.ticket, job))),
      );
  }

  /** Completes tickets, and claims for their places in the same commit. */
  async #exchange(batch: Completion[]): Promise<never[]> {
    const { terms, onError } = this.settings;
    const call = newClaimCall();
    let exchange: ExchangeClaimsData["exchangeTickets"] | undefined;
    if (!this.isStopping) {
      const variables = {
        ...terms,
        complete: batch.map(({ input }) => input),
        limit: batch.length,
        requestId: call.requestId,
      };
      const policy = { repeatable: true, checked: true, onUnanswered: call.onUnanswered };
      const send = (): Promise<ExchangeClaimsData> => this.request(ExchangeClaimsDocument, variables, policy);
      exchange = (await this.persist(send).catch((error) => void onError(error)))?.exchangeTickets;
    }
    if (exchange) {
      for (const [index, { job }] of batch.entries())
        this.leases.checkCompleted(job, exchange.completed[index]);
      this.#start(await this.hold(exchange.claims, call));
    } else {
      // Each is a call of its own here, so that neither the claim's refusal nor another result's can keep it from being stored.
      await Promise.all(batch.map(({ job, input }) => this.leases.complete(job, input)));
    }
    for (const { job } of batch) this.free(job);
    return [];
  }
}
