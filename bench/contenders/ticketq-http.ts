import { Pool } from "undici";
import type { Contender } from "./contender.ts";
import { type GraphqlAnswer, graphqlDriver } from "./graphql-driver.ts";

export const ticketqHttp: Contender = {
  name: "ticketq http",
  backend: "replica",
  async connect(url) {
    const { origin, pathname } = new URL(url);
    // Unbounded: HTTP/1.1 needs a connection for each call in flight, and the workloads bound those.
    const pool = new Pool(origin);
    return graphqlDriver({
      async send(query, variables) {
        const { statusCode, body } = await pool.request({
          method: "POST",
          path: pathname,
          headers: { "content-type": "application/json", accept: "application/json" },
          body: JSON.stringify({ query, variables }),
        });
        if (statusCode !== 200) throw new Error(`HTTP ${statusCode}: ${await body.text()}`);
        return (await body.json()) as GraphqlAnswer;
      },
      close: () => pool.close(),
    });
  },
};
