// What `import … from "ticketq"` gives.
import type { Server } from "./server/create-server.ts";
import type { ServerOptions } from "./server/settings.ts";

export * from "./client/exports.ts";
export { connect } from "./in-process/connect.ts";
export type { ConnectOptions } from "./in-process/options.ts";
export type { Server, ServerOptions };

/** Starts a replica that listens on a port. It reads no environment variables. */
export async function createServer(options: ServerOptions = {}): Promise<Server> {
  // It is loaded only now, so that a program which only calls `connect` loads no HTTP server.
  return (await import("./server/create-server.ts")).createServer(options);
}
