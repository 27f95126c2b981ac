import { storableLogLine } from "../../model/failure-text.ts";
import { limits } from "../../model/limits.ts";
import type { ExtendInput } from "../generated.ts";

export type Report = Pick<ExtendInput, "progress" | "log">;

/** Lines gather for this long, so that a handler which logs without pause makes four calls a second. */
const gatherMs = 250;

/** Sends one job's progress and log lines. One report is in flight at a time, so none can overtake an older one. */
export class Reporter {
  readonly #send: (report: Report) => Promise<void>;
  #unsent: { progress?: unknown; log?: string[] } | undefined;
  #sending: Promise<void> | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(send: (report: Report) => Promise<void>) {
    this.#send = send;
  }

  progress(progress: unknown): Promise<void> {
    this.#unsent = { ...this.#unsent, progress };
    return this.flush();
  }

  /** `leftMs` is how long the attempt may still run. The server takes no line after that. */
  log(line: string, leftMs: number): void {
    this.#unsent ??= {};
    this.#unsent.log ??= [];
    const { log } = this.#unsent;
    // The server keeps only the latest lines, so older ones need not be sent.
    if (log.push(storableLogLine(line)) > limits.logLines) log.shift();
    this.#timer ??= setTimeout(() => void this.flush(), Math.max(0, Math.min(gatherMs, leftMs - gatherMs)));
  }

  /** Resolves once all that was reported so far has been sent. */
  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const sending = (this.#sending ?? Promise.resolve()).then(() => {
      const report = this.#unsent;
      this.#unsent = undefined;
      return report && this.#send(report);
    });
    this.#sending = sending;
    return sending;
  }
}
