import type { Client } from "./client.ts";
import { type ClientOptions, createSocketClient } from "./socket-client.ts";

export * from "./exports.ts";
export type { ClientOptions };

/** It connects on the first call. */
export function createClient(options: ClientOptions): Client {
  return createSocketClient(options, {});
}
