import { setTimeout as sleep } from "node:timers/promises";
import type { GraphQLError } from "graphql";
import type { Context, Services } from "../graphql/context.ts";
import type { Executor, Results } from "../graphql/execution/executor.ts";
import type { Operation } from "../graphql/execution/prepare.ts";
import type { Variables } from "../graphql/execution/runner.ts";
import type { Cancellation } from "../model/caller.ts";
import { errorFor, hasCode } from "../model/errors.ts";
import { InFlightMap } from "../model/in-flight-map.ts";
import type { Authenticator, Credentials } from "./authenticator.ts";
import { MemoryBudget } from "./memory-budget.ts";

export const stopping = errorFor(
  "REPLICA_STOPPING",
  "This replica is stopping. Nothing was changed; call another.",
);

const sendWithinMs = 12_000;

export interface OperationMeter {
  operation(field: string, durationMs: number, errors: readonly GraphQLError[] | undefined): void;
}

/** Admits and runs the operations of every transport, and knows which are still in progress. */
export class Calls {
  readonly executor: Executor;
  readonly authenticator: Authenticator;
  readonly budget = new MemoryBudget();
  closing = false;
  readonly #services: Services;
  readonly #meter: OperationMeter;
  readonly #running = new InFlightMap<number, [Cancellation, Credentials]>();
  readonly #subscriptions = new Map<Cancellation, Credentials>();
  #started = 0;
  #onOpen = (): void => {};
  /** Until the replica has started, calls wait on this. */
  opening: Promise<void> | undefined = new Promise((resolve) => {
    this.#onOpen = resolve;
  });
  #onIdle: (() => void) | undefined;

  constructor(executor: Executor, authenticator: Authenticator, services: Services, meter: OperationMeter) {
    this.executor = executor;
    this.authenticator = authenticator;
    this.#services = services;
    this.#meter = meter;
  }

  get subscribers(): number {
    return this.#subscriptions.size;
  }

  open(): void {
    this.opening = undefined;
    this.#onOpen();
  }

  /** The transport ends the cancellation when its caller leaves, or has had all the results. */
  async run(
    operation: Operation,
    variables: Variables,
    credentials: Credentials,
    cancellation: Cancellation,
  ): Promise<Results> {
    const startedAt = performance.now();
    let results: Results;
    const number = this.#started++;
    this.#running.set(number, [cancellation, credentials]);
    try {
      if (this.opening) await this.opening;
      if (this.closing) throw stopping;
      const admitted = this.authenticator.admit(credentials);
      const context: Context = {
        services: this.#services,
        grant: admitted instanceof Promise ? await admitted : admitted,
        cancellation,
        statisticsRows: 0,
        logBytes: 0,
        workflowBytes: 0,
      };
      results = await this.executor.run(operation, variables, context);
      // Unread answers may have filled the memory budget meanwhile. The answer to a query changed nothing, so it is
      // safe to drop.
      if (operation.type === "query") this.budget.checkRoom(credentials.callerId);
    } catch (error) {
      results = { errors: [this.executor.errorOf(error)] };
    }
    this.#running.delete(number);
    if (this.#running.size === 0) this.#onIdle?.();

    if (Symbol.asyncIterator in results && !cancellation.reason) {
      this.#subscriptions.set(cancellation, credentials);
      cancellation.onAbort(() => this.#subscriptions.delete(cancellation));
    }
    this.#meter.operation(
      operation.field,
      performance.now() - startedAt,
      "errors" in results ? results.errors : undefined,
    );
    return results;
  }

  /** Ends the subscriptions and waits of callers who would no longer be admitted. */
  async recheck(): Promise<void> {
    if (this.#running.size + this.#subscriptions.size === 0) return;
    // Calls admitted during the read were checked against newer keys than these, so they are left alone.
    const open = [...this.#running.values(), ...this.#subscriptions];
    const keyring = await this.#services.apiKeys.keyring();
    for (const [cancellation, credentials] of open) {
      try {
        this.authenticator.recheck(credentials, keyring);
      } catch (error) {
        if (hasCode(error, "UNAUTHENTICATED", "FORBIDDEN")) cancellation.abort(error);
      }
    }
  }

  /** Takes no more calls, and returns when every query and mutation has had its answer. */
  async finish(): Promise<void> {
    this.closing = true;
    this.open();
    this.#services.engine.notifier.endWaits();
    if (this.#running.size > 0)
      await new Promise<void>((resolve) => {
        this.#onIdle = resolve;
      });
    // The last answers are a few promises away from their sockets, and a large one takes a while to leave.
    const deadline = performance.now() + sendWithinMs;
    do await sleep(10);
    while (this.budget.unsentAnswers > 0 && performance.now() < deadline);
  }
}
