import type { VNode } from "preact";
import { relative } from "../format.ts";

export function Time({ at }: { at: string | null }): VNode | null {
  return at ? (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {relative(at)}
    </time>
  ) : null;
}
