import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import WebSocket from "ws";
import type { Data } from "../support/api.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas({ logLevel: "silent" });

async function rawSocket() {
  const ws = new WebSocket(replicas.a.url.replace("http", "ws"), "graphql-transport-ws");
  onTestFinished(() => ws.terminate());
  await once(ws, "open");
  async function exchange(text: string): Promise<Data> {
    ws.send(text);
    return JSON.parse(String((await once(ws, "message"))[0]));
  }
  await exchange('{"type":"connection_init"}');
  return { ws, exchange };
}

test("a failed operation has a code, and leaves the socket open", async () => {
  const socket = replicas.a.socket();
  let closes = 0;
  socket.client.on("closed", () => closes++);
  for (const query of [
    "{",
    "{ nope }",
    "query A { __typename } query B { __typename }",
    "query ($id: ID!) { ticket(id: $id) { id } }",
    "mutation { drainTickets(limit: 0) { id } }",
    'subscription { ticketEvents(after: "nonsense") { kind } }',
    "subscription ($queue: String!) { ticketEvents(queue: $queue) { kind } }",
    "subscription { ticketEvents @skip(if: true) { kind } }",
    "subscription { ...f } fragment f on Subscription { ... @include(if: false) { ticketEvents { kind } } }",
    "subscription ($on: Boolean!) { ticketEvents @include(if: $on) { kind } }",
  ]) {
    const { errors } = socket.subscribe(query);
    await expect.poll(() => errors.length).toBe(1);
    expect(errors[0].extensions?.code, query).toBe("BAD_USER_INPUT");
  }
  expect(await socket.call("{ __typename }")).toBe("Query");
  expect(closes).toBe(0);
});

test("a number that would be rounded is refused", async () => {
  const { exchange } = await rawSocket();
  const query = "mutation ($input: TicketInput!) { createTicket(input: $input) { id } }";
  const { payload } = await exchange(
    `{"id":"1","type":"subscribe","payload":{"query":"${query}","variables":{"input":{"name":"x","payload":9007199254740993}}}}`,
  );
  expect(payload.errors[0].message).toContain("send it as a string");
});

test.each([
  ["that is not JSON", 4400, "{"],
  ["past 16 MiB", 1009, " ".repeat(16 * 2 ** 20 + 1)],
])("a message %s closes that socket with %i", async (_, code, text) => {
  const [bad, good] = [await rawSocket(), await rawSocket()];
  bad.ws.send(text);
  expect((await once(bad.ws, "close"))[0]).toBe(code);
  expect(await good.exchange('{"type":"ping"}')).toEqual({ type: "pong" });
});

test("a large message from a socket that has not been admitted ends it", async () => {
  const ws = new WebSocket(replicas.a.url.replace("http", "ws"), "graphql-transport-ws").on(
    "error",
    () => {},
  );
  await once(ws, "open");
  ws.send(Buffer.alloc(1e6, " "), { fin: false });
  expect((await once(ws, "close"))[0]).toBe(1006);
});
