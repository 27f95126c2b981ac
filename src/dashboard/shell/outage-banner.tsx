import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { endpoint } from "../api/session.ts";
import { usePoll } from "../api/use-poll.ts";

const explanations = {
  server: "The server is not answering, so this page may be out of date. Trying again…",
  database: "The server cannot reach its database, so this page may be out of date. Trying again…",
  socket:
    "The server answers over HTTP, but not over the WebSocket that this page needs. If a proxy is in between, let it pass WebSocket upgrades on /graphql.",
};

type Cause = keyof typeof explanations;

/** Asks over plain HTTP, to tell what is in the way. */
async function findCause(apiKey: string, signal: AbortSignal): Promise<Cause> {
  const response = await fetch(`${endpoint}?query={now}`, {
    headers: { accept: "application/json", ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
    cache: "no-store",
    signal,
  });
  const { errors } = await response.json();
  const { code, reason } = errors?.[0]?.extensions ?? {};
  if (reason === "DATABASE_UNAVAILABLE") return "database";
  return code === "UNAVAILABLE" || code === "OVERLOADED" ? "server" : "socket";
}

export function OutageBanner({ apiKey }: { apiKey: string }): VNode {
  const previous = useRef<Cause>("server");
  async function load(signal: AbortSignal): Promise<Cause> {
    const before = previous.current;
    previous.current = await findCause(apiKey, signal).catch(() => "server" as const);
    // A server that has only just come back also answers over HTTP first.
    return previous.current === "socket" ? before : previous.current;
  }
  const { data = "server" } = usePoll(load, { everyMs: 2000 });
  return (
    <p class="banner" role="alert">
      {explanations[data]}
    </p>
  );
}
