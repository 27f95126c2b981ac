import { beforeAll, expect, test } from "vitest";
import { type Api, newQueue } from "../support/api.ts";
import { clientOf } from "../support/clients.ts";
import { codeOf, first, overSse, withKey } from "../support/keys.ts";
import { useReplicas } from "../support/servers.ts";

const page = "https://shop.example";
const replicas = useReplicas({ adminKey: "owner", corsOrigins: [page] });
let watcher: Api;
let id: string;
beforeAll(async () => {
  watcher = await withKey(replicas.a, { roles: ["WATCHER"] });
  [{ id }] = await replicas.a.create("line", [{ name: "secret", payload: "secret" }]);
});

/** Each twice, since an operation is compiled for its second run. */
async function answersTo(selection: string, fragments = "") {
  const answers = [];
  for (const [type, field] of [
    ["query", "ticket"],
    ["subscription", "ticketUpdates"],
  ]) {
    const variables = selection.includes("$yes") ? "($yes: Boolean!)" : "";
    const query = `${type} ${variables} { ${selection.replaceAll("TICKET", `${field}(id: "${id}")`)} } ${fragments}`;
    for (const _ of [1, 2]) answers.push(await first(overSse(watcher, query, { yes: true })));
  }
  return answers;
}

test("sees the public fields, through aliases and fragments too", async () => {
  const fragment = "fragment Place on Ticket { name: position band estimatedWaitMs progress }";
  for (const answer of await answersTo("t: TICKET { __typename id ... { state } ...Place }", fragment))
    expect(answer).toMatchObject({ data: { t: { id, state: "WAITING", name: 1 } } });
});

test.each([
  ["TICKET { id: name }"],
  ["TICKET { ... on Ticket { ... { payload } } }"],
  ["TICKET { ...A }", "fragment A on Ticket { id ...B } fragment B on Ticket { name }"],
  ["TICKET { id } TICKET { name }"],
  ["TICKET { id } ... { TICKET { name } }"],
  ["TICKET { id name @include(if: $yes) }"],
  ["TICKET { failures { message } }"],
])("is refused %s", async (selection, fragments?: string) => {
  for (const answer of await answersTo(selection, fragments)) {
    expect(codeOf(answer)).toBe("FORBIDDEN");
    expect(JSON.stringify(answer)).not.toContain("secret");
  }
});

test.each([
  "a: TICKET { id } b: TICKET { name }",
  "a: TICKET { id } b: TICKET @include(if: $yes) { name }",
  "TICKET { id } TICKET @include(if: $yes) { name }",
])("gets nothing private from %s", async (selection) => {
  for (const answer of await answersTo(selection)) {
    expect(answer.errors).toBeDefined();
    expect(JSON.stringify(answer)).not.toContain("secret");
  }
});

test("can be used from a listed page, which can also read a refusal", async () => {
  const preflight = await fetch(watcher.url, {
    method: "OPTIONS",
    headers: {
      origin: page,
      "access-control-request-method": "POST",
      "access-control-request-headers": "authorization",
    },
  });
  expect(preflight.headers.get("access-control-allow-headers")).toContain("authorization");
  const body = JSON.stringify({ query: `{ ticket(id: "${id}") { position } }` });
  const answer = await watcher.post(body, { origin: page });
  const refusal = await watcher.post(body, { origin: page, authorization: "Bearer wrong" });
  expect([answer.status, refusal.status]).toEqual([200, 401]);
  for (const { headers } of [preflight, answer, refusal])
    expect(headers.get("access-control-allow-origin")).toBe(page);
});

test("the client gives a WATCHER key what it may see", async () => {
  const queue = newQueue();
  const [{ id }] = await replicas.a.create(queue, [{ name: "private" }]);
  const client = clientOf(replicas.b.url, {
    key: (await withKey(replicas.a, { roles: ["WATCHER"] })).secret,
  });
  const visible = {
    id,
    state: "WAITING",
    band: null,
    position: 1,
    ticketsAhead: 0,
    estimatedWaitMs: null,
    progress: null,
    childCounts: expect.objectContaining({ waiting: 0 }),
  };
  expect(await client.ticket(id)).toEqual(visible);
  const updates = client.ticketUpdates(id);
  expect((await updates.next()).value).toEqual(visible);
  await replicas.a.drain(queue);
  expect((await updates.next()).value).toMatchObject({ state: "DRAINED" });
  await expect(client.result(id)).rejects.toMatchObject({ code: "FORBIDDEN" });
});
