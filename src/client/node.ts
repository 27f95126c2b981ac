import { WebSocket } from "ws";
import { type Client, type ClientOptions, createClient as createPortableClient } from "./client.ts";

export * from "./index.ts";

/** Node 20 has no WebSocket, and that of later versions cannot drop a dead connection at once. */
export function createClient(options: ClientOptions): Client {
  return createPortableClient({ ...options, webSocket: options.webSocket ?? WebSocket });
}
