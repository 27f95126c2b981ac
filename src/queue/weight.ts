import { limits } from "../model/limits.ts";

const statementBytes = 4 * limits.valueBytes;

/** The share of one statement that these items fill, by their number or by their text. */
export function weightOf<Item>(items: Item[], textOf: (item: Item) => string | null | undefined): number {
  const bytes = items.reduce((sum, item) => sum + (textOf(item)?.length ?? 0), 0);
  // However small, a call holds a few kilobytes while it waits.
  return Math.max(1 / 2000, items.length / limits.listItems, bytes / statementBytes);
}
