import type { VNode } from "preact";
import { hasCode, hasReason } from "../../model/errors.ts";
import { messageOf } from "../format.ts";

export function plainMessage(error: unknown): string {
  if (hasReason(error, "CONNECTION_LOST", "NO_ANSWER", "REPLICA_STOPPING"))
    return "The server is not answering.";
  if (hasCode(error, "BAD_USER_INPUT")) {
    const [argument, filter] = error.inputPath ?? [];
    if (argument === "after")
      return "This link is to a page that the list does not have. Go to the first page.";
    if (argument === "where" && filter)
      return error.at([filter === "keyword" ? "A search" : `The ${filter} filter`]).message;
  }
  return messageOf(error);
}

export function Problem({ error }: { error: unknown }): VNode | null {
  return error ? (
    <p class="problem" role="alert">
      {plainMessage(error)}
    </p>
  ) : null;
}
