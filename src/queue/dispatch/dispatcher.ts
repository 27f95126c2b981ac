import type { Database } from "../../db/database.ts";
import type { FunctionCall } from "../../db/define-function.ts";
import { isRolledBack, onLockConflict } from "../../db/errors.ts";
import { type Batch, Batcher, fullBatch } from "../../model/batcher.ts";
import type { Cancellation } from "../../model/caller.ts";
import { limits } from "../../model/limits.ts";
import type { Meter } from "../../model/meter.ts";
import type { Notifier } from "../waiting/notifier.ts";

/** The most payload and result text in one batch. */
export const batchBytes = 4 * limits.valueBytes;

/** Calls for different queues share a round trip up to this many tickets, which fit in one answer at any size. */
const acrossQueues = limits.answerBytes / limits.valueBytes;

/**
 * On one queue, only these operations share a round trip, and they run in this order. Any others would lock rows and
 * keys in an order that can deadlock with another replica.
 */
const stages = ["complete", "create", "claim"] as const;

/** A way of moving tickets, for many calls on one queue at once. */
export interface Operation<Input, Output> {
  /** It names the operation's lane. Two operations with one name must be the same. */
  name: string;
  stage?: (typeof stages)[number] | undefined;
  /** It never shares a round trip, even with work on other queues. */
  isolated?: boolean;
  /** `isFollowed` says whether the same transaction goes on to do more on this queue. */
  prepare(queue: string, inputs: Input[], isFollowed: boolean): Step<Output>;
}

export interface Step<Output> {
  calls: FunctionCall<unknown>[];
  /** Reads the calls' rows, after the commit. It gives an output for each input, and how many tickets moved. */
  finish(rows: unknown[][]): { outputs: Output[]; moved: number };
}

/** Makes a step whose `finish` is typed by the rows of its calls. */
export function step<Row, Output>(
  calls: FunctionCall<Row>[],
  finish: (rows: Row[][]) => { outputs: Output[]; moved: number },
): Step<Output> {
  return { calls, finish };
}

/** What one call wants of one operation on one queue. */
export interface Part<Input = unknown, Output = unknown> {
  queue: string;
  operation: Operation<Input, Output>;
  input: Input;
  /** When a call that is tried repeatedly began to wait. In its step it goes before the calls that came later. */
  waitingSince?: number | undefined;
}

interface Call {
  /** The last part's queue and operation are the call's lane. */
  parts: Part[];
  cancellation: Cancellation | undefined;
}

/** Parts with the same key make one step. Keys sort by queue and then by stage, which is the order that locks are taken in. */
function keyOf({ queue, operation: { stage, name } }: Part): string {
  return `${queue} ${stage ? stages.indexOf(stage) : ""} ${name}`;
}

/** An exchange may complete tickets of other queues than its lane's, which the rules below would not see. */
const goesAlone = ({ calls }: Batch<Call>): boolean =>
  calls.some(({ parts }) =>
    parts.some(({ queue, operation }) => operation.isolated || queue !== parts[0]?.queue),
  );

function mayJoin(batch: Batch<Call>, others: Batch<Call>[]): boolean {
  if (goesAlone(batch) || others.some(goesAlone)) return false;
  const own = batch.calls[0]?.parts.at(-1);
  let [weight, oneQueue] = [batch.weight, true];
  for (const other of others) {
    const part = other.calls[0]?.parts.at(-1);
    weight += other.weight;
    if (part?.queue !== own?.queue) oneQueue = false;
    else if (!part?.operation.stage || !own?.operation.stage || part.operation.stage === own.operation.stage)
      return false;
    // Large batches are quicker side by side, on connections of their own.
    else if (Math.min(batch.weight, other.weight) >= fullBatch / 4) return false;
  }
  return oneQueue || weight <= acrossQueues;
}

/**
 * The one path by which calls move tickets. Whatever is pending, for any queues, goes to Postgres in one round trip
 * and one commit. A call is sent again only after a certain rollback.
 */
export class Dispatcher {
  readonly #db: Database;
  readonly #notifier: Notifier;
  readonly #meter: Meter;
  readonly #batcher: Batcher<Call, unknown[]>;

  constructor(db: Database, notifier: Notifier, meter: Meter) {
    this.#db = db;
    this.#notifier = notifier;
    this.#meter = meter;
    this.#batcher = new Batcher({
      send: (calls) => this.#roundTrip(calls),
      // This runs after the sockets have been read, so calls that arrived together go together.
      defer: setImmediate,
      mayBeOneCallsFault: isRolledBack,
      retry: onLockConflict,
      mayJoin,
      maxSends: db.pool.options.max,
    });
  }

  /** A call that is cancelled before its round trip starts is not sent. */
  async run<Input, Output>(
    part: Part<Input, Output>,
    weight: number,
    cancellation?: Cancellation,
  ): Promise<Output> {
    return (await this.#batcher.add(keyOf(part), { parts: [part], cancellation }, weight))[0] as Output;
  }

  /** Runs some parts and then one more, all or nothing. */
  async runAfter<Earlier, Output>(
    earlier: Part<unknown, Earlier>[],
    last: Part<unknown, Output>,
    weight: number,
    cancellation: Cancellation,
  ): Promise<[Earlier[], Output]> {
    const outputs = await this.#batcher.add(keyOf(last), { parts: [...earlier, last], cancellation }, weight);
    return [outputs.slice(0, -1) as Earlier[], outputs.at(-1) as Output];
  }

  async #roundTrip(calls: Call[]): Promise<(unknown[] | Error)[]> {
    // A connection may be long in coming, so only then is it checked whether a caller has left.
    const { cancelled, groups, steps, rows } = await this.#db.withConnection(async (connection) => {
      const cancelled = calls.map((call) => call.cancellation?.reason);
      const groups = groupParts(calls.filter((_, index) => !cancelled[index]));
      const steps = groups.map(({ queue, operation, parts }, index) =>
        operation.prepare(
          queue,
          parts.map((part) => part.input),
          groups[index + 1]?.queue === queue,
        ),
      );
      const rows = steps.length > 0 ? await connection.callAll(steps.flatMap((each) => each.calls)) : [];
      return { cancelled, groups, steps, rows };
    });

    const outputs = new Map<Part, unknown>();
    for (const [index, { queue, parts }] of groups.entries()) {
      const { calls: functionCalls, finish } = steps[index] as Step<unknown>;
      const finished = finish(rows.splice(0, functionCalls.length));
      for (const [n, part] of parts.entries()) outputs.set(part, finished.outputs[n]);
      if (finished.moved === 0) continue;
      this.#meter.batch(functionCalls[0]?.name ?? "", finished.moved);
      this.#notifier.changed(queue);
    }
    return calls.map((call, index) => cancelled[index] ?? call.parts.map((part) => outputs.get(part)));
  }
}

type Group = Omit<Part, "input"> & { parts: Part[] };

function groupParts(calls: Call[]): Group[] {
  const groups = new Map<string, Group>();
  for (const part of calls.flatMap((call) => call.parts)) {
    const key = keyOf(part);
    const group = groups.get(key);
    if (group) group.parts.push(part);
    else groups.set(key, { queue: part.queue, operation: part.operation, parts: [part] });
  }
  const since = (part: Part): number => part.waitingSince ?? Number.MAX_SAFE_INTEGER;
  for (const { parts } of groups.values()) parts.sort((a, b) => since(a) - since(b));
  return [...groups].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, group]) => group);
}
