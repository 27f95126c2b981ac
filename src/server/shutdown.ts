import { describeError } from "../db/errors.ts";
import type { Log } from "../model/log.ts";

/** Remembers what a replica has started, to stop it in reverse: on close, or when a later step of the start fails. */
export class Shutdown {
  readonly #steps: (() => unknown)[] = [];
  readonly #log: Log;
  #done: Promise<void> | undefined;

  constructor(log: Log) {
    this.#log = log;
  }

  add(step: () => unknown): void {
    this.#steps.push(step);
  }

  /** Gives what `start` gives. If that fails, whatever it had started is stopped first. */
  async undoOnFailure<T>(start: () => Promise<T>): Promise<T> {
    try {
      return await start();
    } catch (error) {
      await this.#runSteps();
      throw error;
    }
  }

  /** It may be called any number of times, and never fails. */
  run(): Promise<void> {
    this.#done ??= this.#runSteps().then(() => this.#log.info({}, "stopped"));
    return this.#done;
  }

  async #runSteps(): Promise<void> {
    for (const step of this.#steps.toReversed()) {
      await Promise.try(step).catch((error: unknown) =>
        this.#log.warn(describeError(error), "a step of stopping failed"),
      );
    }
  }
}
