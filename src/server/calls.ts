import { setTimeout as sleep } from "node:timers/promises";
import type { Context, Services } from "../graphql/context.ts";
import type { Executor, Results } from "../graphql/execution/executor.ts";
import type { Operation } from "../graphql/execution/prepare.ts";
import type { Variables } from "../graphql/execution/runner.ts";
import type { Presence } from "../model/caller.ts";
import { errorFor, hasCode } from "../model/errors.ts";
import { Roster } from "../model/roster.ts";
import { Budget } from "./budget.ts";
import type { Credentials, Gate } from "./gate.ts";
import type { Metrics } from "./metrics.ts";

export const stopping = errorFor(
  "REPLICA_STOPPING",
  "This replica is stopping. Nothing was changed; call another.",
);

const sendWithinMs = 12_000;

/** Admits and runs the operations of every transport, and knows which are still in progress. */
export class Calls {
  readonly executor: Executor;
  readonly gate: Gate;
  readonly budget = new Budget();
  closing = false;
  readonly #services: Services;
  readonly #metrics: Metrics;
  readonly #running = new Roster<number, [Presence, Credentials]>();
  readonly #subscriptions = new Map<Presence, Credentials>();
  #started = 0;
  #onOpen = (): void => {};
  /** Until the replica has started, calls wait on this. */
  opening: Promise<void> | undefined = new Promise((resolve) => {
    this.#onOpen = resolve;
  });
  #onIdle: (() => void) | undefined;

  constructor(executor: Executor, gate: Gate, services: Services, metrics: Metrics) {
    this.executor = executor;
    this.gate = gate;
    this.#services = services;
    this.#metrics = metrics;
  }

  get subscribers(): number {
    return this.#subscriptions.size;
  }

  open(): void {
    this.opening = undefined;
    this.#onOpen();
  }

  /** The transport ends the presence when its caller leaves, or has had all the results. */
  async run(
    operation: Operation,
    variables: Variables,
    credentials: Credentials,
    presence: Presence,
  ): Promise<Results> {
    const startedAt = performance.now();
    let results: Results;
    const number = this.#started++;
    this.#running.set(number, [presence, credentials]);
    try {
      if (this.opening) await this.opening;
      if (this.closing) throw stopping;
      const admitted = this.gate.admit(credentials);
      const context: Context = {
        services: this.#services,
        grant: admitted instanceof Promise ? await admitted : admitted,
        presence,
        statisticsRows: 0,
      };
      results = await this.executor.run(operation, variables, context);
      // Answers that nobody reads may have filled the budget meanwhile, and a query's is safe to drop.
      if (operation.type === "query") this.budget.checkRoom(credentials.keyHash);
    } catch (error) {
      results = { errors: [this.executor.errorOf(error)] };
    }
    this.#running.delete(number);
    if (this.#running.size === 0) this.#onIdle?.();

    if (Symbol.asyncIterator in results && !presence.ended) {
      this.#subscriptions.set(presence, credentials);
      presence.onEnd(() => this.#subscriptions.delete(presence));
    }
    this.#metrics.operation(
      operation.field,
      performance.now() - startedAt,
      "errors" in results ? results.errors : undefined,
    );
    return results;
  }

  /** Ends the subscriptions and waits of callers who would no longer be admitted. */
  async recheck(): Promise<void> {
    if (this.#running.size + this.#subscriptions.size === 0) return;
    // Those admitted during the read are judged by a newer keyring than this one.
    const open = [...this.#running.values(), ...this.#subscriptions];
    const keyring = await this.#services.apiKeys.keyring();
    for (const [presence, credentials] of open) {
      try {
        this.gate.judge(credentials, keyring);
      } catch (error) {
        if (hasCode(error, "UNAUTHENTICATED", "FORBIDDEN")) presence.end(error);
      }
    }
  }

  /** Takes no more calls, and returns when every query and mutation has had its answer. */
  async finish(): Promise<void> {
    this.closing = true;
    this.open();
    this.#services.engine.signals.endWaits();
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
