import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import type { Database } from "../db/database.ts";
import { healthCheck } from "../db/health.ts";
import type { Calls } from "./calls.ts";

export function pathOf(request: IncomingMessage): string {
  return request.url?.split("?", 1)[0] ?? "";
}

export function reply(response: ServerResponse, status: number, text: string): void {
  response
    .writeHead(status, { "content-type": "text/plain; charset=utf-8", "cache-control": "no-store" })
    .end(`${text}\n`);
}

export const liveness: RequestListener = (_request, response) => reply(response, 200, "ok");

/** Ready means that a call sent now would be served. */
export function readiness(db: Database, calls: Calls): RequestListener {
  const takesWrites = healthCheck(db);
  return async (_request, response) => {
    if (calls.closing) return reply(response, 503, "stopping");
    if (calls.opening) return reply(response, 503, "starting");
    const ready = await takesWrites();
    reply(response, ready ? 200 : 503, ready ? "ready" : "the database is unavailable or read-only");
  };
}

export function router(routes: Record<string, RequestListener>, fallback: RequestListener): RequestListener {
  const byPath = new Map(Object.entries(routes));
  return (request, response) => (byPath.get(pathOf(request)) ?? fallback)(request, response);
}
