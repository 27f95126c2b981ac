import type { Context, Services } from "../graphql/context.ts";
import type { Executor, Results } from "../graphql/execution/executor.ts";
import type { Operation, Variables } from "../graphql/execution/prepare.ts";
import type { Presence } from "../model/caller.ts";
import { TicketqError } from "../model/errors.ts";
import type { Credentials, Gate } from "./gate.ts";

export const stopping = new TicketqError(
  "UNAVAILABLE",
  "This replica is stopping. Nothing was changed; call another.",
);

/** Admits and runs the operations of every transport, and knows which are still in progress. */
export class Calls {
  readonly executor: Executor;
  readonly gate: Gate;
  closing = false;
  readonly #services: Services;
  #running = 0;
  #onIdle: (() => void) | undefined;

  constructor(executor: Executor, gate: Gate, services: Services) {
    this.executor = executor;
    this.gate = gate;
    this.#services = services;
  }

  /** The transport ends the presence when its caller leaves, or has had all the results. */
  async run(
    operation: Operation,
    variables: Variables,
    credentials: Credentials,
    presence: Presence,
  ): Promise<Results> {
    this.#running++;
    try {
      if (this.closing) throw stopping;
      const context: Context = { services: this.#services, keyId: this.gate.admit(credentials), presence };
      return await this.executor.run(operation, variables, context);
    } catch (error) {
      return { errors: [this.executor.errorOf(error)] };
    } finally {
      if (--this.#running === 0) this.#onIdle?.();
    }
  }

  /** Takes no more calls, and returns when every query and mutation has its answer. */
  async finish(): Promise<void> {
    this.closing = true;
    this.#services.engine.signals.endWaits();
    if (this.#running > 0)
      await new Promise<void>((resolve) => {
        this.#onIdle = resolve;
      });
  }
}
