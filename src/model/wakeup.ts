import type { Cancellation } from "./caller.ts";

/** Lets a loop sleep until something happens, without missing what happened while it was awake. */
export class Wakeup {
  readonly #cancellation: Cancellation | undefined;
  #woken = false;
  #endSleep: (() => void) | undefined;

  constructor(cancellation?: Cancellation) {
    this.#cancellation = cancellation;
    cancellation?.onAbort(this.wake);
  }

  readonly wake = (): void => {
    this.#woken = true;
    this.#endSleep?.();
  };

  /** Returns once it has been woken, or after `timeoutMs`. Throws if its call has been cancelled. */
  async wait(timeoutMs?: number): Promise<void> {
    if (!this.#woken && !this.#cancellation?.reason) {
      let timer: ReturnType<typeof setTimeout> | undefined;
      await new Promise<void>((resolve) => {
        this.#endSleep = resolve;
        if (timeoutMs !== undefined) timer = setTimeout(resolve, timeoutMs);
      });
      clearTimeout(timer);
    }
    this.#woken = false;
    this.#cancellation?.throwIfAborted();
  }
}
