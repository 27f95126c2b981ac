import { AsyncLocalStorage } from "node:async_hooks";
import { hostname } from "node:os";
import { WebSocket } from "ws";
import { type Client, type ClientOptions, createClientWith } from "./client.ts";
import { startRenewalThread } from "./node/renewal-thread.ts";

export * from "./index.ts";

const stepContext = new AsyncLocalStorage<object>();

export function createClient(options: ClientOptions): Client {
  // Node's own WebSocket cannot drop a dead connection at once.
  const { webSocket = WebSocket, worker = `${hostname().slice(0, 200)}:${process.pid}` } = options;
  return createClientWith(
    { ...options, webSocket, worker },
    { startStallGuard: startRenewalThread, stepContext },
  );
}
