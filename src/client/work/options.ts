import { checkIdentifier, checkText } from "../../model/checks.ts";
import { limits } from "../../model/limits.ts";
import { printable } from "../../model/printable.ts";
import { checkOptions, checkWhole } from "../check-options.ts";
import { harmless } from "../harmless.ts";
import type { ClaimedTicket } from "../types.ts";
import { describeThrown } from "./describe-thrown.ts";

export interface WorkOptions {
  /** Takes only this band's tickets. By default the bands share by weight. */
  band?: string;
  /** The most handlers that run at once; 1. */
  concurrency?: number;
  /**
   * How long it takes a crashed worker's tickets to return to the queue; 30,000. Leases are renewed every third of
   * it.
   */
  leaseMs?: number;
  /** Shown on the tickets that it holds and on their failures. On Node it is the host and process id by default. */
  worker?: string;
  /** Told of what a handler throws. By default it is logged with its stack, through `console.error`. */
  onFailure?: (thrown: unknown, ticket: ClaimedTicket) => void;
  /** Told of all else that goes wrong, such as a call that failed or a result that was not stored. The pool carries on. `console.error` by default. */
  onError?: (error: unknown) => void;
}

export interface BatchOptions extends WorkOptions {
  /** The most tickets in a batch. */
  size: number;
  /** How long a batch waits for more tickets once it has its first; 0. */
  fillMs?: number;
}

export type BatchSettings = Required<Pick<BatchOptions, "size" | "fillMs">>;

const workOptions = ["band", "concurrency", "leaseMs", "worker", "onFailure", "onError"] as const;

export function batchSettings(options: BatchOptions): [BatchSettings, WorkOptions] {
  const { size, fillMs = 0, ...rest } = checkOptions(options, ["size", "fillMs", ...workOptions]);
  checkWhole("size", size, 1, limits.listItems);
  checkWhole("fillMs", fillMs, 0, limits.waitMs);
  return [{ size, fillMs }, rest];
}

export interface PoolSettings extends Required<Pick<WorkOptions, "concurrency" | "onFailure" | "onError">> {
  terms: { queue: string; band: string | undefined; leaseMs: number; worker: string | undefined };
}

export function poolSettings(
  queue: string,
  options: WorkOptions,
  defaultWorker: string | undefined,
): PoolSettings {
  checkOptions(options, workOptions);
  const { band, concurrency = 1, leaseMs = 30_000, worker = defaultWorker } = options;
  const { onFailure = logFailure, onError = console.error } = options;
  checkIdentifier("queue", queue);
  checkIdentifier("band", band);
  checkWhole("concurrency", concurrency);
  checkWhole("leaseMs", leaseMs);
  checkText("worker", worker);
  return {
    concurrency,
    terms: { queue, band, leaseMs, worker },
    onFailure: harmless(onFailure),
    onError: harmless(onError),
  };
}

/** The later lines are indented, so that no text of a ticket or an error can pass for a log entry of its own. */
function logFailure(thrown: unknown, { id, name, attempt, maxAttempts }: ClaimedTicket): void {
  const { message, detail = message } = describeThrown(thrown);
  const heading = `ticketq: attempt ${attempt} of ${maxAttempts} failed for ticket ${id} (${name}): ${message}`;
  console.error([heading, ...detail.split("\n")].map(printable).join("\n  "));
}
