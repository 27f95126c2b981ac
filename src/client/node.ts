// biome-ignore lint/style/noRestrictedImports: this entry is the one part of the client that only Node loads
import { hostname } from "node:os";
import { WebSocket } from "ws";
import { type Client, type ClientOptions, createClient as createPortableClient } from "./client.ts";

export * from "./index.ts";

export function createClient(options: ClientOptions): Client {
  // Node 20 has no WebSocket, and that of later versions cannot drop a dead connection at once.
  const { webSocket = WebSocket, worker = `${hostname().slice(0, 200)}:${process.pid}` } = options;
  return createPortableClient({ ...options, webSocket, worker });
}
