import { fullBatch } from "../../model/batching.ts";
import { limits } from "../../model/limits.ts";

const statementBytes = 4 * limits.valueBytes;

/** The share of one statement that these items fill, by their number or by their text. */
export function weightOf<Item>(items: Item[], lengthOf: (item: Item) => number): number {
  const bytes = items.reduce((sum, item) => sum + lengthOf(item), 0);
  return Math.max(items.length / fullBatch, bytes / statementBytes);
}
