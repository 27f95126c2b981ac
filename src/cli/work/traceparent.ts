import type { ClaimedTicket } from "../../client/index.ts";

/** The W3C trace context that the ticket's producer stored, if it is well formed and so safe to pass on. */
export function traceparentOf({ metadata }: ClaimedTicket): string | undefined {
  const { traceparent }: Record<string, unknown> = Object(metadata);
  return typeof traceparent === "string" && /^00-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}$/.test(traceparent)
    ? traceparent
    : undefined;
}
