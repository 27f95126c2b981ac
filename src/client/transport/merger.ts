import { Batcher, weightOf } from "../../model/batcher.ts";
import { mayBeOneInputsFault } from "../../model/errors.ts";
import { maxVariableBytes } from "./check-operation.ts";

export interface Size {
  /** The places that it takes in a list argument. */
  count: number;
  /** No less than its size in the message. */
  bytes: number;
}

export const weightInMessage = ({ count, bytes }: Size): number => weightOf(count, bytes, maxVariableBytes);

/**
 * Merges concurrent calls that have the same key into one message. `send` gives an answer for each call, in order,
 * and is told when the oldest began to wait.
 */
export function merger<Call extends Size, Answer>(
  send: (calls: Call[], since: number, key: string) => Promise<(Answer | Error)[]>,
): (key: string, call: Call) => Promise<Answer> {
  const batcher = new Batcher<{ key: string; call: Call; since: number }, Answer>({
    send: (items) =>
      send(
        items.map((item) => item.call),
        items[0]?.since ?? 0,
        items[0]?.key ?? "",
      ),
    defer: (flush) => queueMicrotask(flush),
    mayBeOneCallsFault: mayBeOneInputsFault,
  });
  return (key, call) => batcher.add(key, { key, call, since: performance.now() }, weightInMessage(call));
}
