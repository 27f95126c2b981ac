import type { Presence } from "../model/caller.ts";

/** Lets a loop sleep until something happens, without missing what happened while it was awake. */
export class Bell {
  readonly #presence: Presence;
  #rung = false;
  #wake: (() => void) | undefined;

  constructor(presence: Presence) {
    this.#presence = presence;
    presence.onEnd(this.ring);
  }

  readonly ring = (): void => {
    this.#rung = true;
    this.#wake?.();
  };

  /** Returns once it has been rung, or after `timeoutMs`. Throws when the caller has left. */
  async wait(timeoutMs?: number): Promise<void> {
    if (!this.#rung && !this.#presence.ended) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        if (timeoutMs !== undefined) timer = setTimeout(resolve, timeoutMs);
      });
      clearTimeout(timer);
    }
    this.#rung = false;
    this.#presence.throwIfEnded();
  }
}
