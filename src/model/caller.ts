import type { Grant } from "./access.ts";

/** Tells a call that it must end, as when its caller has left. An AbortSignal would cost more than a whole create. */
export class Cancellation {
  /** Why the call must end, once it must. */
  reason: Error | undefined;
  #listeners: Set<(reason: Error) => void> | undefined;

  abort(reason: Error): void {
    if (this.reason) return;
    this.reason = reason;
    for (const listener of this.#listeners ?? []) listener(reason);
  }

  /** Gives the function that stops listening. */
  onAbort(listener: (reason: Error) => void): () => void {
    this.#listeners ??= new Set();
    this.#listeners.add(listener);
    return () => this.#listeners?.delete(listener);
  }

  throwIfAborted(): void {
    if (this.reason) throw this.reason;
  }
}

export interface Caller {
  grant: Grant;
  cancellation: Cancellation;
}
