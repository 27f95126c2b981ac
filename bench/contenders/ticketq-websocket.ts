import { createClient } from "graphql-ws";
import { WebSocket } from "ws";
import type { Contender } from "./contender.ts";
import { type GraphqlTransport, graphqlDriver } from "./graphql-driver.ts";

export const ticketqWebSocket: Contender = {
  name: "ticketq graphql-ws",
  backend: "replica",
  connect: async (url) => graphqlDriver(webSocketTransport(url)),
};

export function webSocketTransport(
  url: string,
  connectionParams: Record<string, string> = {},
): GraphqlTransport {
  const client = createClient({
    url: url.replace(/^http/, "ws"),
    webSocketImpl: WebSocket,
    connectionParams,
    // A lazy client would hang up between calls.
    lazy: false,
    // A retry could create a ticket twice.
    retryAttempts: 0,
  });
  return {
    send: (query, variables) =>
      new Promise((resolve, reject) => {
        client.subscribe(
          { query, variables },
          {
            next: resolve,
            error: reject,
            complete: () => resolve({ errors: [{ message: "No answer." }] }),
          },
        );
      }),
    close: async () => client.dispose(),
  };
}
