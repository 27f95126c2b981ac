import { WebSocket } from "ws";
import type { Client } from "./client.ts";
import { processName, stepContext } from "./node/defaults.ts";
import { startRenewalThread } from "./node/renewal-thread.ts";
import { type ClientOptions, createSocketClient } from "./socket-client.ts";

export * from "./exports.ts";
export type { ClientOptions };

/** It connects on the first call. */
export function createClient(options: ClientOptions): Client {
  // Node's own WebSocket cannot drop a dead connection at once.
  const { webSocket = WebSocket, worker = processName() } = options;
  return createSocketClient(
    { ...options, webSocket, worker },
    { guardOverHttp: startRenewalThread, stepContext },
  );
}
