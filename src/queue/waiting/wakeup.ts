import type { Cancellation } from "../../model/caller.ts";

/** Lets a loop sleep until something happens, without missing what happened while it was awake. */
export class Wakeup {
  readonly #cancellation: Cancellation;
  #rung = false;
  #wake: (() => void) | undefined;

  constructor(cancellation: Cancellation) {
    this.#cancellation = cancellation;
    cancellation.onAbort(this.wake);
  }

  readonly wake = (): void => {
    this.#rung = true;
    this.#wake?.();
  };

  /** Returns once it has been rung, or after `timeoutMs`. Throws when the caller has left. */
  async wait(timeoutMs?: number): Promise<void> {
    if (!this.#rung && !this.#cancellation.reason) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        if (timeoutMs !== undefined) timer = setTimeout(resolve, timeoutMs);
      });
      clearTimeout(timer);
    }
    this.#rung = false;
    this.#cancellation.throwIfAborted();
  }
}
