import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import WebSocket from "ws";
import { apiAt, type Data, newQueue } from "../support/api.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas({ adminKey: "owner" });

test("a key that fills a replica's budget leaves room for another key", async () => {
  const { secret } = await replicas.a.call(
    'mutation { createApiKey(name: "greedy", roles: [WORKER]) { secret } }',
  );
  const socket = apiAt(replicas.a.url, secret).socket();
  const padding = "x".repeat(60_000);
  const waits = Array.from({ length: 2500 }, () =>
    socket.subscribe("mutation { claimTickets(waitMs: 60000) { lease } }", { padding }),
  );
  await expect.poll(() => waits.at(-1)!.errors).toMatchObject([{ extensions: { code: "OVERLOADED" } }]);
  expect(await replicas.a.create(newQueue(), [{ name: "t", payload: padding + padding }])).toHaveLength(1);
  for (const wait of waits) wait.stop();
});

test("concurrent reads of more large tickets than fit in one statement are all answered", async () => {
  const ids: string[] = [];
  for (let n = 0; n < 3; n++) {
    const created = await replicas.b.create(
      newQueue(),
      Array(10).fill({ name: "t", payload: "x".repeat(1_000_000) }),
    );
    ids.push(...created.map(({ id }: Data) => id));
  }
  const unknown = "00000000-0000-8000-8000-ffffffffffff";
  const fields = [unknown, ...ids].map((id, n) => `t${n}: ticket(id: "${id}") { id }`);
  const { data } = await replicas.b.result(`{ ${fields.join(" ")} }`);
  expect(Object.values(data)).toEqual([null, ...ids.map((id) => ({ id }))]);
});

test("an operation that reuses the id of one just given up is not ended with it", async () => {
  const queue = newQueue();
  const ws = new WebSocket(replicas.b.url.replace("http", "ws"), "graphql-transport-ws");
  onTestFinished(() => ws.terminate());
  const received: Data[] = [];
  ws.on("message", (text) => received.push(JSON.parse(String(text))));
  const send = (message: object) => ws.send(JSON.stringify(message));
  const claim = {
    type: "subscribe",
    id: "1",
    payload: { query: `mutation { claimTickets(queue: "${queue}", waitMs: 9000) { ticket { name } } }` },
  };
  await once(ws, "open");
  send({ type: "connection_init", payload: { authorization: "owner" } });
  await once(ws, "message");
  for (const message of [claim, { type: "complete", id: "1" }, claim, { type: "ping" }]) send(message);
  await once(ws, "message");
  await replicas.b.create(queue, [{ name: "t" }]);
  await expect
    .poll(() => received[2]?.payload)
    .toEqual({ data: { claimTickets: [{ ticket: { name: "t" } }] } });
});
