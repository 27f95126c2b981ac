import { Pool } from "undici";
import type { Contender } from "./contender.ts";
import { type GraphqlAnswer, type GraphqlTransport, graphqlDriver } from "./graphql-driver.ts";

export const ticketqHttp: Contender = {
  name: "ticketq http",
  backend: "replica",
  connect: async (url) => graphqlDriver(httpTransport(url)),
};

export function httpTransport(url: string, headers: Record<string, string> = {}): GraphqlTransport {
  const { origin, pathname } = new URL(url);
  // Unbounded: HTTP/1.1 needs a connection for each call in flight, and the workloads bound those.
  const pool = new Pool(origin);
  return {
    async send(query, variables) {
      const { statusCode, body } = await pool.request({
        method: "POST",
        path: pathname,
        headers: { "content-type": "application/json", accept: "application/json", ...headers },
        body: JSON.stringify({ query, variables }),
      });
      if (statusCode !== 200) throw new Error(`HTTP ${statusCode}: ${await body.text()}`);
      return (await body.json()) as GraphqlAnswer;
    },
    close: () => pool.close(),
  };
}
