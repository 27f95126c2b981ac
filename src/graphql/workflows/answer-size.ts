import { errorFor } from "../../model/errors.ts";
import { limits } from "../../model/limits.ts";
import type { Context } from "../context.ts";

/** Under a list of tickets, the fields of workflows multiply. This counts what they add, and refuses too much. */
export function addToAnswer(context: Context, bytes: number): void {
  context.workflowBytes += bytes;
  if (context.workflowBytes <= limits.workflowAnswerBytes) return;
  throw errorFor(
    "TOO_LARGE",
    "The steps, signals and linked tickets would not fit in one answer. Ask for fewer tickets.",
  );
}
