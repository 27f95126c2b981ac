import { errorFor, hasCode } from "../../model/errors.ts";
import type { CreateCalls } from "../calls/create.ts";
import type { LeaseCalls } from "../calls/leases.ts";
import { ChildOutcomesDocument, DependencyOutcomesDocument, LeasedTicketDocument } from "../generated.ts";
import type { Document, Operation } from "../transport/document.ts";
import type { Request } from "../transport/request.ts";
import type { TicketInput } from "../types.ts";
import { PermanentError } from "../work/handler-errors.ts";
import { storable } from "../work/storable.ts";
import { readOutcomes } from "./outcomes.ts";
import type { TicketOutcome } from "./types.ts";

export interface StepCalls extends LeaseCalls, CreateCalls {
  request: Request;
}

/** What a ticket had stored when a run first asked, by name. */
export interface Saved {
  steps: Map<string, unknown>;
  signals: Map<string, unknown>;
}

/** The server's side of one run: what it reads and stores under its lease. */
export class StepStore {
  readonly #lease: string;
  readonly #calls: StepCalls;
  readonly #persist: <T>(call: () => Promise<T>) => Promise<T>;
  #saved: Promise<Saved> | undefined;

  constructor(lease: string, calls: StepCalls, persist: <T>(call: () => Promise<T>) => Promise<T>) {
    this.#lease = lease;
    this.#calls = calls;
    this.#persist = persist;
  }

  /** They are read when they are first needed, so that the claim of a plain ticket asks for nothing more. */
  saved(): Promise<Saved> {
    const byName = (list: { name: string; value: unknown }[]): Map<string, unknown> =>
      new Map(list.map(({ name, value }) => [name, value]));
    this.#saved ??= this.#read(LeasedTicketDocument, { lease: this.#lease }).then(({ steps, signals }) => ({
      steps: byName(steps),
      signals: byName(signals),
    }));
    return this.#saved;
  }

  /** Gives the value as later runs will get it. */
  async save(name: string, value: unknown): Promise<unknown> {
    try {
      const { values: inputs } = storable("value", { lease: this.#lease, name, value: value ?? null });
      const [result] = await this.#persist(() => this.#calls.saveSteps(inputs));
      if (result?.outcome !== "OK") throw leaseLost();
      return inputs[0]?.value;
    } catch (cause) {
      throw finalIfRefused(name, cause);
    }
  }

  async createChildren(step: string, inputs: readonly TicketInput[], queue: string): Promise<void> {
    const options = { queue, parent: { lease: this.#lease, step } };
    await this.#persist(() => this.#calls.createTickets(inputs, options)).catch((error: unknown) => {
      throw finalIfRefused(step, error);
    });
  }

  children(step: string): Promise<TicketOutcome[]> {
    return readOutcomes(
      async (after) => (await this.#read(ChildOutcomesDocument, { lease: this.#lease, step, after })).page,
    );
  }

  dependencies(): Promise<TicketOutcome[]> {
    return readOutcomes(
      async (after) => (await this.#read(DependencyOutcomesDocument, { lease: this.#lease, after })).page,
    );
  }

  async #read<Fields, Variables extends Operation["variables"]>(
    query: Document<{ leasedTicket: Fields | null }, Variables>,
    variables: Variables,
  ): Promise<Fields> {
    const { leasedTicket } = await this.#persist(() =>
      this.#calls.request(query, variables, { repeatable: true }),
    );
    if (!leasedTicket) throw leaseLost();
    return leasedTicket;
  }
}

const leaseLost = (): Error => errorFor("LEASE_LOST", "The ticket was cancelled, or its lease has lapsed.");

/** Another attempt would do the step's work again, and be refused again. */
function finalIfRefused(step: string, cause: unknown): unknown {
  if (!hasCode(cause, "BAD_USER_INPUT")) return cause;
  return new PermanentError(`Step ${JSON.stringify(step)} cannot be stored: ${cause.message}`, { cause });
}
