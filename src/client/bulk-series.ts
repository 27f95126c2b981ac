import { isFinished } from "../model/states.ts";
import type { BulkResult, Selection } from "./calls/bulk.ts";

// What the command line and the dashboard share to change any number of tickets.

/** Narrows a selection to the tickets that were there at this time. One that names ids needs no narrowing. */
function asOf(selection: Selection, now: string): Selection {
  const { state, where } = selection;
  if (!state || where?.ids) return selection;
  const field = isFinished(state) ? "finishedBefore" : "createdBefore";
  // Times are stored to the millisecond, and the present one counts as before.
  const end = new Date(Date.parse(now) + 1);
  const given = where?.[field];
  // A time that cannot be read is left for the server to refuse.
  return given != null && !(new Date(given) > end)
    ? selection
    : { ...selection, where: { ...where, [field]: end } };
}

/**
 * Changes one batch after another, and gives the totals so far after each. It keeps to the tickets that were there
 * at `now`, the database's time, since those that arrive or fail again could keep the series going for ever.
 */
export async function* inBatches(
  selection: Selection,
  now: string,
  changeBatch: (selection: Selection) => Promise<BulkResult>,
): AsyncGenerator<BulkResult> {
  const narrowed = asOf(selection, now);
  for (let count = 0, more = true; more;) {
    const batch = await changeBatch(narrowed);
    count += batch.count;
    // A ticket that was skipped for its dependency's sake may qualify now that the dependency is back.
    const mayQualifyNow =
      batch.count > 0 && batch.skipped.some(({ reason }) => reason === "DEPENDENCY_FAILED");
    more = batch.more || (mayQualifyNow && !selection.where?.ids);
    yield { ...batch, count, more };
  }
}

export function whySkipped({ reason, state }: BulkResult["skipped"][number], queue: string): string {
  switch (reason) {
    case "NOT_FOUND":
      return `the queue "${queue}" has no matching ticket with this id.`;
    case "WRONG_STATE":
      return `it is ${state?.toLowerCase()}.`;
    case "KEY_IN_USE":
      return "an unfinished ticket has its key.";
    case "EXPIRED":
      return "it has expired, or would have before it ran.";
    case "DEPENDENCY_FAILED":
      return "a ticket that it depends on did not complete. Requeue that one first.";
    case "STILL_NEEDED":
      return "a workflow still needs its result.";
    case "UNCHANGED":
      return "it already is as you asked.";
  }
}
