/** How long work may hold the event loop before sockets and timers get their turn. */
const sliceMs = 10;
const tasksPerTurn = 512;

/** Runs a task after the promises that are ready. Browsers have no setImmediate. */
const defer: (task: () => void) => unknown = Reflect.get(globalThis, "setImmediate") ?? setTimeout;

/** Shares the event loop between a great deal of work and everything else. */
export class TimeSlices {
  readonly #tasks: (() => void)[] = [];
  #deferred = 0;
  #sliceEndsAt: number | undefined;

  /** Whether the present slice has time left. Asking starts one, and the next turn of the event loop ends it. */
  hasTime(): boolean {
    const now = performance.now();
    if (this.#sliceEndsAt === undefined) {
      this.#sliceEndsAt = now + sliceMs;
      defer(() => {
        this.#sliceEndsAt = undefined;
      });
    }
    return now < this.#sliceEndsAt;
  }

  get waiting(): number {
    return this.#tasks.length;
  }

  /** Runs tasks in order, while there is time. Each starts only after the promises of the one before have run. */
  run(task: () => void): void {
    this.#tasks.push(task);
    this.#defer();
  }

  /** Resolves when it is the caller's turn to use a slice. */
  turn(): Promise<void> {
    return new Promise((resolve) => this.run(resolve));
  }

  #defer(): void {
    for (; this.#deferred < Math.min(this.#tasks.length, tasksPerTurn); this.#deferred++)
      defer(this.#runNext);
  }

  readonly #runNext = (): void => {
    this.#deferred--;
    if (this.hasTime()) this.#tasks.shift()?.();
    this.#defer();
  };
}
