import { checkText } from "../../model/checks.ts";
import { badInput } from "../../model/errors.ts";
import { isFinished } from "../../model/states.ts";
import { checkOptions } from "../check-options.ts";
import type { ClaimedTicket, TicketInput } from "../types.ts";
import { PermanentError, RetryLater } from "../work/handler-errors.ts";
import { storable } from "../work/storable.ts";
import { ChildrenError, SignalTimeoutError, StepError } from "./errors.ts";
import {
  type ChildFailure,
  childFailures,
  Failures,
  type ThrownFailure,
  thrownFailure,
  withFailures,
} from "./failures.ts";
import { inOrderOf } from "./outcomes.ts";
import { Run, type Wait } from "./run.ts";
import type { Saved, StepStore } from "./step-store.ts";
import type { ChildrenOptions, TicketOutcome } from "./types.ts";

/** Tells which step's work is running, even after an `await`. Node's AsyncLocalStorage is one, and browsers have none. */
export interface StepContext {
  run<T>(step: object, work: () => T): T;
  getStore(): object | undefined;
}

export interface WorkflowParts {
  job: { ticket: ClaimedTicket; claimedAt: number; lost: Error | undefined; completesInTransaction: boolean };
  store: StepStore;
  context: StepContext | undefined;
  /** Absent if the ticket cannot be suspended, as in a batch. */
  suspend: ((wait: Wait) => void) | undefined;
}

/** This leaves room for the name under which a failure is stored. */
const maxNameLength = 240;

const centuryMs = 100 * 365 * 86_400_000;

function checkDuration(field: string, ms: number): void {
  if (typeof ms !== "number" || !(ms >= 0 && ms <= centuryMs))
    throw badInput(field, "must be a number of milliseconds, from 0 to 100 years");
}

/** The steps and waits of one run of a handler. What is done already answers from the store. */
export class Workflow {
  readonly #parts: WorkflowParts;
  readonly #run: Run;
  readonly #names = new Set<string>();
  readonly #runningSteps = new Set<object | undefined>();
  readonly #failures: Failures;

  constructor(parts: WorkflowParts) {
    this.#parts = parts;
    this.#run = new Run((wait) => parts.suspend?.(wait));
    this.#failures = new Failures(parts.store, this.#run);
  }

  finish(): Promise<void> {
    return this.#run.finish();
  }

  step(name: string, work: () => unknown): Promise<unknown> {
    return this.#use(name, async (saved) => {
      if (saved.steps.has(name)) return saved.steps.get(name);
      const failure = this.#failures.earlier<ThrownFailure>(saved, name);
      if (failure) throw new StepError(failure);
      const value = await this.#runStep(name, work);
      // Either the ticket has finished, or the transaction can still be undone, and the step's work with it.
      if (this.#parts.job.completesInTransaction)
        return storable("value", { value: value ?? null }).values[0]?.value;
      return this.#parts.store.save(name, value);
    });
  }

  async #runStep(name: string, work: () => unknown): Promise<unknown> {
    const { context } = this.#parts;
    const step = {};
    this.#runningSteps.add(step);
    try {
      return await (context ? context.run(step, work) : work());
    } catch (thrown) {
      if (!(thrown instanceof RetryLater)) this.#failures.note(name, thrownFailure(thrown));
      throw thrown;
    } finally {
      this.#runningSteps.delete(step);
    }
  }

  dependencies(): Promise<TicketOutcome[]> {
    return this.#run.track(() => this.#parts.store.dependencies());
  }

  async children(
    name: string,
    inputs: readonly TicketInput[],
    options: ChildrenOptions = {},
  ): Promise<unknown[]> {
    const { store, job } = this.#parts;
    const { queue = job.ticket.queue, allOutcomes } = checkOptions(options, ["queue", "allOutcomes"]);
    this.#checkMayWait("children");
    const outcomes = await this.#use(name, async (saved) => {
      const ids = saved.steps.get(name);
      if (Array.isArray(ids)) {
        const earlier = this.#failures.earlier<ChildFailure[]>(saved, name) ?? [];
        return withFailures(inOrderOf(ids, await store.children(name)), earlier);
      }
      await store.createChildren(name, inputs, queue);
      return inputs.length === 0 ? [] : undefined;
    });
    if (!outcomes || outcomes.some(({ state }) => state && !isFinished(state)))
      return this.#run.wait({ forAny: [name] });

    const failures = childFailures(outcomes);
    if (failures.length > 0) this.#failures.note(name, failures);
    if (allOutcomes) return outcomes;
    if (failures.length > 0) throw new ChildrenError(name, outcomes);
    return outcomes.map(({ result }) => result);
  }

  async sleep(name: string, ms: number): Promise<void> {
    checkDuration("ms", ms);
    this.#checkMayWait("sleep");
    const until = await this.#use(name, (saved) => this.#endOfWait(name, ms, saved));
    if (until > this.#startedAt) await this.#run.wait({ forAny: [], until });
  }

  async waitForSignal(name: string, options: { timeoutMs?: number } = {}): Promise<unknown> {
    const { timeoutMs } = checkOptions(options, ["timeoutMs"]);
    if (timeoutMs !== undefined) checkDuration("timeoutMs", timeoutMs);
    this.#checkMayWait("waitForSignal");
    const found = await this.#use(name, async (saved): Promise<{ value: unknown } | Wait> => {
      if (this.#failures.earlier(saved, name)) throw new SignalTimeoutError(name, timeoutMs ?? 0);
      if (saved.signals.has(name)) return { value: saved.signals.get(name) };
      if (timeoutMs === undefined) return { forAny: [name] };
      const until = await this.#endOfWait(name, timeoutMs, saved);
      if (until > this.#startedAt) return { forAny: [name], until };
      this.#failures.note(name, "timed out");
      throw new SignalTimeoutError(name, timeoutMs);
    });
    return "value" in found ? found.value : this.#run.wait(found);
  }

  /** When this run began. Times are all by the database's clock, so a worker whose own is wrong waits just as long. */
  get #startedAt(): number {
    return Date.parse(this.#parts.job.ticket.startedAt ?? "");
  }

  async #endOfWait(name: string, ms: number, { steps }: Saved): Promise<number> {
    const { store, job } = this.#parts;
    const stored = Date.parse(Object(steps.get(name)).until);
    if (!Number.isNaN(stored)) return stored;
    const until = Math.ceil(this.#startedAt + (performance.now() - job.claimedAt) + ms);
    await store.save(name, { until: new Date(until) });
    return until;
  }

  #use<T>(name: string, work: (saved: Saved) => Promise<T>): Promise<T> {
    const { store, job } = this.#parts;
    return this.#run.track(async () => {
      if (typeof name !== "string") throw badInput("name", "must be a string");
      checkText("name", name, maxNameLength);
      if (this.#names.has(name))
        throw new PermanentError(
          `The step name ${JSON.stringify(name)} is used twice. Each step of a ticket needs a name of its own.`,
        );
      this.#names.add(name);
      const saved = await store.saved();
      await this.#failures.makeFinal();
      if (job.lost) throw job.lost;
      return work(saved);
    });
  }

  #checkMayWait(call: string): void {
    const { suspend, context } = this.#parts;
    if (!suspend) throw new PermanentError(`job.${call} cannot be used in a batch handler.`);
    // The suspension would wait for the step, and the step for it.
    if (this.#runningSteps.has(context?.getStore()))
      throw new PermanentError(`job.${call} cannot be used inside job.step.`);
  }
}
