import type { VNode } from "preact";
import { serverTime, useTicks } from "../api/clock.ts";
import { exactTime, relative } from "../format.ts";

export function Time({ at }: { at: string | null }): VNode | null {
  useTicks();
  return at ? (
    <time dateTime={at}>
      <span>{relative(at, serverTime())}</span> <span class="exact">{exactTime(at, serverTime())}</span>
    </time>
  ) : null;
}
