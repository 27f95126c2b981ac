import type { Grant } from "./access.ts";

/** Tells when a caller has left. Lighter than an AbortSignal, which costs more than a whole create. */
export class Presence {
  /** Why the call must end, once it must. */
  ended: Error | undefined;
  #listeners: Set<(reason: Error) => void> | undefined;

  end(reason: Error): void {
    if (this.ended) return;
    this.ended = reason;
    for (const listener of this.#listeners ?? []) listener(reason);
  }

  /** Gives the function that stops listening. */
  onEnd(listener: (reason: Error) => void): () => void {
    this.#listeners ??= new Set();
    this.#listeners.add(listener);
    return () => this.#listeners?.delete(listener);
  }

  throwIfEnded(): void {
    if (this.ended) throw this.ended;
  }
}

export interface Caller {
  grant: Grant;
  presence: Presence;
}
