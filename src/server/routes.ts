import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { setTimeout } from "node:timers/promises";
import type { Database } from "../db/database.ts";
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
  return async (_request, response) => {
    if (calls.closing) return reply(response, 503, "stopping");
    if (calls.opening) return reply(response, 503, "starting");
    const answered = db.run({ name: "ping", text: "select" }).then(
      () => true,
      () => false,
    );
    const ready = await Promise.race([answered, setTimeout(2000, false, { ref: false })]);
    reply(response, ready ? 200 : 503, ready ? "ready" : "the database is unavailable");
  };
}

export function router(routes: Record<string, RequestListener>, fallback: RequestListener): RequestListener {
  const byPath = new Map(Object.entries(routes));
  return (request, response) => (byPath.get(pathOf(request)) ?? fallback)(request, response);
}
