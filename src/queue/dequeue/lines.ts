import { LRUCache } from "lru-cache";
import type { Maybe } from "../../model/checks.ts";
import type { Notifier } from "../waiting/notifier.ts";
import { Line } from "./line.ts";
import type { Take, TakeOptions } from "./take.ts";

/** Gives the line of takers for a queue and band. */
export function lines<Call extends TakeOptions, Item>(
  notifier: Notifier,
  take: Take<Call, Item>,
): (queue: string, band?: Maybe<string>) => Line<Call, Item> {
  // A line outlives its takers to keep its credits. One that is evicted still serves those it has.
  const known = new LRUCache<string, Line<Call, Item>>({ max: 10_000 });
  return (queue, band) => {
    const name = band == null ? queue : `${queue} ${band}`;
    const line = known.get(name) ?? new Line(queue, band ?? null, take, notifier);
    known.set(name, line);
    return line;
  };
}
