import type { VNode } from "preact";
import type { TicketState } from "../../model/states.ts";
import { label } from "../format.ts";

export function StateBadge({ state }: { state: TicketState }): VNode {
  return <span class={`badge ${state}`}>{label(state)}</span>;
}
