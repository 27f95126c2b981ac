import { pause } from "../../model/retry.ts";

/** The ticket comes back once the children or the signal of any of these names are there, or at this time. */
export interface Wait {
  forAny: string[];
  until?: number | undefined;
}

/** Unlike an exception, this cannot be caught, so nothing after a wait runs too early. */
const never = (): Promise<never> => new Promise(() => {});

/**
 * One run of a handler that uses steps. It suspends the ticket once the handler waits and none of its steps is in
 * progress, so that steps which run beside a wait are stored first.
 */
export class Run {
  readonly #suspend: (wait: Wait) => void;
  readonly #inProgress = new Set<Promise<unknown>>();
  #wait: Wait | undefined;
  #state: "running" | "returned" | "suspended" = "running";

  constructor(suspend: (wait: Wait) => void) {
    this.#suspend = suspend;
  }

  /** Does some work for the handler. */
  async track<T>(work: () => Promise<T>): Promise<T> {
    // Once the run is over, only the steps still in progress may start others.
    if (this.#state !== "running" && this.#inProgress.size === 0) return never();
    const working = work();
    this.#inProgress.add(working);
    try {
      return await working;
    } finally {
      this.#inProgress.delete(working);
      this.#suspendIfIdle();
    }
  }

  /** Each branch of a handler may wait for something else, and the ticket comes back for whichever is first. */
  wait({ forAny, until }: Wait): Promise<never> {
    this.#wait ??= { forAny: [] };
    this.#wait.forAny.push(...forAny);
    if (until !== undefined) this.#wait.until = Math.min(until, this.#wait.until ?? until);
    this.#suspendIfIdle();
    return never();
  }

  /** Whether the handler goes on, once it has had the chance to throw. */
  async goesOn(): Promise<boolean> {
    await pause(0);
    return this.#state === "running";
  }

  /** Call it when the handler has returned or thrown. It waits for the steps in progress, or they would run again. */
  async finish(): Promise<void> {
    if (this.#state === "running") this.#state = "returned";
    while (this.#inProgress.size > 0) await Promise.allSettled(this.#inProgress);
  }

  #suspendIfIdle(): void {
    if (!this.#wait || this.#inProgress.size > 0) return;
    // The handler first gets the chance to start its next step, or to throw.
    setTimeout(() => {
      if (!this.#wait || this.#state !== "running" || this.#inProgress.size > 0) return;
      this.#state = "suspended";
      this.#suspend(this.#wait);
    });
  }
}
