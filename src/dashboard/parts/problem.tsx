import type { VNode } from "preact";
import { messageOf } from "../format.ts";

export function Problem({ error }: { error: unknown }): VNode | null {
  return error ? (
    <p class="problem" role="alert">
      {messageOf(error)}
    </p>
  ) : null;
}
