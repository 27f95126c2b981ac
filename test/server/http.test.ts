import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { auditServer } from "graphql-http";
import { expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();
const get = (path: string, headers = {}) => fetch(new URL(path, replicas.a.url), { headers });

test("the GraphQL over HTTP audit passes", async () => {
  const results = await auditServer({ url: replicas.a.url });
  expect(results.length).toBeGreaterThan(50);
  expect(
    results.flatMap((result) => (result.status === "ok" ? [] : `${result.name}: ${result.reason}`)),
  ).toEqual([]);
});

test.each(["null", "[]", "1", '"x"', "{", "", '[{"query":"{__typename}"}]'])(
  "the body %j gets a coded 400",
  async (body) => {
    const response = await replicas.a.post(body);
    expect([response.status, (await response.json()).errors[0].extensions.code]).toEqual([
      400,
      "BAD_USER_INPUT",
    ]);
  },
);

test("variables in a GET that are not JSON get a coded 400", async () => {
  const response = await get("/graphql?query={__typename}&variables={");
  expect([response.status, (await response.json()).errors[0].extensions.code]).toEqual([
    400,
    "BAD_USER_INPUT",
  ]);
});

test("a GET takes variables, and other methods are refused", async () => {
  const response = await get('/graphql?query=query($q:String!){queue(name:$q){id}}&variables={"q":"none"}');
  expect(await response.json()).toEqual({ data: { queue: null } });
  const put = await fetch(replicas.a.url, { method: "PUT" });
  expect([put.status, (await put.json()).errors[0].extensions.code]).toEqual([405, "BAD_USER_INPUT"]);
});

test("a subscription streams over SSE", async () => {
  const { a, b } = replicas;
  const query = `subscription { ticketEvents(after: "${await a.cursor("default")}") { ticket { name } } }`;
  const response = await a.post(JSON.stringify({ query }), { accept: "text/event-stream" });
  expect(response.headers.get("content-type")).toContain("text/event-stream");
  await b.create("default", [{ name: "streamed" }]);
  let text = "";
  for await (const chunk of response.body!.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (text.includes("streamed")) break;
  }
  expect(text).toContain('event: next\ndata: {"data":{"ticketEvents":{"ticket":{"name":"streamed"}}}}');
});

test("GraphiQL opens on examples, and loads no script, style or icon from elsewhere", async () => {
  const page = await (await get("/graphql", { accept: "text/html" })).text();
  expect(page.includes("mutation Create")).toBe(true);
  expect(page.match(/<(script|link)\b[^>]{0,200}(src|href)="(https?:)?\/\/[^"]*/g)).toBeNull();
});

test("health checks answer, and other paths are not found", async () => {
  const statuses = ["/healthz", "/readyz?probe=1", "/nope"].map(async (path) => (await get(path)).status);
  expect(await Promise.all(statuses)).toEqual([200, 200, 404]);
});

const dial = () => connect(Number(new URL(replicas.a.url).port), "127.0.0.1");

function rawPost(query: string, headers = ""): string {
  const body = JSON.stringify({ query });
  return `POST /graphql HTTP/1.1\r\nhost: 127.0.0.1\r\ncontent-type: application/json\r\n${headers}content-length: ${body.length}\r\n\r\n${body}`;
}

test("an offer to upgrade to HTTP/2 is passed over", async () => {
  const socket = dial();
  socket.write(rawPost("{ viewer { roles } }", "connection: upgrade\r\nupgrade: h2c\r\n"));
  expect(String(await once(socket, "data"))).toContain('{"roles":["ADMIN"]}');
  socket.destroy();
});

test("pipelined requests are answered in turn, and take nothing for a caller who has left", async () => {
  const [queue, socket] = [newQueue(), dial()];
  const drain = (name: string) =>
    rawPost(`mutation { drainTickets(queue: "${name}", waitMs: 20000) { id } }`);
  let answers = "";
  socket.on("data", (data) => (answers += data));
  socket.write(
    rawPost("{ a: __typename }") + rawPost("{ b: __typename }") + drain(newQueue()) + drain(queue),
  );
  await expect.poll(() => answers).toMatch(/"a":"Query".*"b":"Query"/s);
  socket.destroy();
  await sleep(200);
  await replicas.a.create(queue, [{ name: "x" }]);
  expect(await replicas.a.drain(queue)).toHaveLength(1);
});

test("a mutation that accepts no type on offer still gets its answer", async () => {
  const queue = newQueue();
  await replicas.a.create(queue, [{ name: "x" }]);
  const body = JSON.stringify({ query: `mutation { drainTickets(queue: "${queue}") { name } }` });
  const response = await replicas.a.post(body, { accept: "text/plain" });
  expect(await response.json()).toEqual({ data: { drainTickets: [{ name: "x" }] } });
});
