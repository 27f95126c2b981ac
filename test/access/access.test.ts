import { once } from "node:events";
import { request } from "node:http";
import { createClient } from "graphql-ws";
import { describe, expect, onTestFinished, test } from "vitest";
import WebSocket from "ws";
import { createServer } from "../../src/index.ts";
import { apiAt } from "../support/api.ts";
import { createFolder } from "../support/databases.ts";
import { useReplicas } from "../support/servers.ts";

const query = "{ __typename }";

/** fetch would not send a Host header of the test's choosing. */
async function send(url: string, headers: object, method = "POST") {
  const sent = request(url, { method, headers: { "content-type": "application/json", ...headers } });
  const [response] = await once(sent.end(method === "POST" ? JSON.stringify({ query }) : ""), "response");
  return response.resume();
}

describe("a server without a key", () => {
  const friend = "https://app.example";
  const replicas = useReplicas({ corsOrigins: [friend] });

  test.each([
    [200, {}],
    [200, { host: "localhost:4000", origin: "http://localhost:4000" }],
    [200, { origin: friend }],
    [403, { origin: "https://other.example" }],
    [403, { origin: "null" }],
    [403, { host: "other.example" }],
    [403, { "x-forwarded-for": "192.0.2.1" }],
    [415, { "content-type": "text/plain" }],
    [415, { "content-type": "application/x-www-form-urlencoded" }],
  ])("answers %i to %j", async (status, headers) => {
    expect((await send(replicas.a.url, headers)).statusCode).toBe(status);
  });

  test("refuses a WebSocket from a foreign origin", async () => {
    class Foreign extends WebSocket {
      constructor(url: string, protocol: string) {
        super(url, protocol, { origin: "https://other.example" });
      }
    }
    const client = createClient({
      url: replicas.a.url.replace("http", "ws"),
      webSocketImpl: Foreign,
      retryAttempts: 0,
    });
    await expect(client.iterate({ query }).next()).rejects.toMatchObject({ code: 4403 });
  });

  test("lets only a listed origin through a preflight", async () => {
    const allowed = async (origin: string) =>
      (await send(replicas.a.url, { origin, "access-control-request-method": "POST" }, "OPTIONS")).headers[
        "access-control-allow-origin"
      ];
    expect(await allowed(friend)).toBe(friend);
    expect(["*", "https://other.example"]).not.toContain(await allowed("https://other.example"));
  });

  test("does not start on an address other than loopback", async () => {
    const { path, drop } = await createFolder();
    onTestFinished(drop);
    const storage = { databaseUrl: replicas.databaseUrl || undefined, dataDir: path };
    await expect(createServer({ ...storage, host: "0.0.0.0", port: 0, logLevel: "error" })).rejects.toThrow(
      "TICKETQ_ADMIN_KEY",
    );
  });
});

describe("a server with a key", () => {
  const replicas = useReplicas({ adminKey: "right" });

  test("serves its holder on both transports and behind a proxy, with no CORS headers", async () => {
    const { a } = replicas;
    expect(await a.socket().call(query)).toBe("Query");
    const response = await send(a.url, {
      authorization: "Bearer right",
      host: "queue.example",
      via: "1.1 proxy",
      origin: "https://other.example",
    });
    expect([response.statusCode, response.headers["access-control-allow-origin"]]).toEqual([200, undefined]);
  });

  test.each([undefined, "wrong"])("refuses the key %s", async (key) => {
    const stranger = apiAt(replicas.a.url, key);
    expect((await stranger.post(JSON.stringify({ query }))).status).toBe(401);
    await expect(stranger.call(query)).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
    await expect(stranger.socket().call(query)).rejects.toMatchObject({ code: 4403 });
  });

  test.each(["/healthz", "/readyz", "/graphql"])("shows %s to a browser without one", async (path) => {
    expect((await send(new URL(path, replicas.a.url).href, { accept: "text/html" }, "GET")).statusCode).toBe(
      200,
    );
  });
});
