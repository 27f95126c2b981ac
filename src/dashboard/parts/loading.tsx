import type { VNode } from "preact";
import type { Poll } from "../api/use-poll.ts";
import { Problem } from "./problem.tsx";

/** What stands above a read's data: its error, or a word while the first answer is on its way. */
export function Loading({ poll }: { poll: Poll<unknown> }): VNode | null {
  if (poll.error) return <Problem error={poll.error} />;
  return poll.data === undefined ? <p class="blank">Loading…</p> : null;
}
