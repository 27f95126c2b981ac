import type { TicketState } from "../generated.ts";
import { describeThrown } from "../work/describe-thrown.ts";
import type { Run } from "./run.ts";
import type { Saved, StepStore } from "./step-store.ts";
import type { TicketOutcome } from "./types.ts";

/** What is stored of an error that a step's work threw. */
export interface ThrownFailure {
  name: string;
  message: string;
  code?: string | number;
}

/** What is stored of each child that did not complete. */
export type ChildFailure = [index: number, state: TicketState | null, error?: string];

/** With this many errors of this length, the failures of any number of children fit in one step. */
const [errorsStored, errorLength] = [100, 1000];

const markOf = (step: string): string => `${step}: failed`;

/**
 * A failure becomes final once the handler goes on from it to another step. Otherwise a later run could take the other
 * branch too. Until then nothing is stored, so that a retry or a requeue can mend it.
 */
export class Failures {
  readonly #store: StepStore;
  readonly #run: Run;
  readonly #unsaved = new Map<string, unknown>();
  #saving = Promise.resolve();

  constructor(store: StepStore, run: Run) {
    this.#store = store;
    this.#run = run;
  }

  /** The failure of this step that an earlier run went on from, if there is one. */
  earlier<Failure>({ steps }: Saved, step: string): Failure | undefined {
    return steps.get(markOf(step)) as Failure | undefined;
  }

  note(step: string, failure: unknown): void {
    this.#unsaved.set(markOf(step), failure);
  }

  /** Call it before each step. */
  makeFinal(): Promise<void> {
    const failures = [...this.#unsaved];
    this.#unsaved.clear();
    if (failures.length > 0) this.#saving = this.#saving.then(() => this.#save(failures));
    return this.#saving;
  }

  async #save(failures: [string, unknown][]): Promise<void> {
    // The step may belong to another branch of a Promise.all that is about to reject.
    if (!(await this.#run.goesOn())) return;
    for (const [mark, failure] of failures) await this.#store.save(mark, failure);
  }
}

export function thrownFailure(thrown: unknown): ThrownFailure {
  const { name, code }: Record<string, unknown> = Object(thrown);
  return {
    name: typeof name === "string" ? name : "Error",
    message: describeThrown(thrown).message,
    ...((typeof code === "string" || Number.isFinite(code)) && { code: code as string | number }),
  };
}

export function childFailures(outcomes: TicketOutcome[]): ChildFailure[] {
  return [...outcomes.entries()]
    .filter(([, { error }]) => error !== null)
    .map(([index, { state, error }], n) =>
      n < errorsStored ? [index, state, (error ?? "").slice(0, errorLength)] : [index, state],
    );
}

/** The outcomes as an earlier run saw them, even if some of those children have been requeued since. */
export function withFailures(outcomes: TicketOutcome[], failures: ChildFailure[]): TicketOutcome[] {
  const byIndex = new Map(
    failures.map(([index, state, error = "It did not complete."]) => [index, { state, error, result: null }]),
  );
  return outcomes.map((outcome, index) => ({ ...outcome, ...byIndex.get(index) }));
}
