import * as fc from "fast-check";
import { expect, test } from "vitest";
import type { TicketFilter } from "../../src/client/index.ts";
import { names, newQueue } from "../support/api.ts";
import { clientOf } from "../support/clients.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { withKey } from "../support/keys.ts";
import { workOn } from "../support/leases.ts";
import { grouped, queueWith } from "../support/policies.ts";
import { createIn, states } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";
import { openTransaction } from "../support/sessions.ts";
import { inputs } from "../support/tickets.ts";

const replicas = useReplicas({ adminKey: "owner" });
const clientWith = (key = "owner") => clientOf(replicas.b.url, { key });

/** The names on all pages. It also checks the count. */
async function search(queue: string | undefined, where: TicketFilter, key?: string): Promise<string[]> {
  const [client, found] = [clientWith(key), [] as string[]];
  for (let pageInfo = { hasNextPage: true, endCursor: null as string | null }; pageInfo.hasNextPage;) {
    const page = await client.searchTickets({ queue, where, first: 3, after: pageInfo.endCursor });
    found.push(...names(page.nodes));
    pageInfo = page.pageInfo;
  }
  expect(await client.countTickets({ queue, where })).toBe(found.length);
  return found;
}

test("a tag finds its tickets in every state and queue, newest first, until they are deleted", async () => {
  const queues = states.map(newQueue);
  for (const [n, state] of states.entries())
    await createIn(replicas.a, queues[n], state, [
      { name: state, tags: ["order:1234", "x", "x"] },
      { name: "other", tags: ["order:12"] },
    ]);

  expect(await search(undefined, { tag: "order:1234" })).toEqual(states.toReversed());
  expect(await search(queues[1], { tag: "order:1234" })).toEqual(["WAITING"]);
  for (const [n, state] of states.entries()) {
    const selection = { queue: queues[n], state: state as "WAITING", where: { tag: "x" } };
    expect([
      await clientWith().countTickets(selection),
      (await clientWith().purgeTickets(selection)).count,
    ]).toEqual([1, 1]);
  }
  expect(await search(undefined, { tag: "order:1234" })).toEqual([]);
});

test("a replaced ticket is found by its new tags only", async () => {
  const queue = newQueue();
  for (const tag of ["old", "new"])
    await replicas.a.create(queue, [{ name: "t", key: "k", onDuplicate: "REPLACE", tags: [tag] }]);

  expect([await search(queue, { tag: "old" }), await search(queue, { tag: "new" })]).toEqual([[], ["t"]]);
});

test("a payload matches if it contains the filter, whatever else the queue holds", async () => {
  const payloads = {
    order: { order: { id: 1234, items: ["a", "b"] } },
    nul: { order: { id: 1234 }, note: "a\0b" },
    half: { note: "\ud800", escaped: "\\u0000" },
    text: "1234",
    none: null,
  };
  const queue = await queueWith(
    replicas.a,
    {},
    Object.entries(payloads).map(([name, payload]) => ({ name, payload })),
  );
  const containing = (payload: unknown) => search(queue, { payload });

  expect(await containing({ order: { id: 1234 } })).toEqual(["nul", "order"]);
  expect(await containing({ order: { items: ["b"] } })).toEqual(["order"]);
  expect([await containing({ note: "a\0b" }), await containing({ escaped: "\\u0000" })]).toEqual([
    ["nul"],
    ["half"],
  ]);
  expect([await containing("1234"), await containing(1234), await containing({ note: "ab" })]).toEqual([
    ["text"],
    [],
    [],
  ]);
});

test("any payload is found by itself", async () => {
  const text = fc.string({
    unit: fc.constantFrom("\0", "\\", "u", "U", "0000", "d800", "\ud800", "\udc00", "😀", '"'),
  });
  const payloads = await fc.sample(fc.dictionary(text, text, { minKeys: 1, noNullPrototype: true }), {
    seed: 1,
    numRuns: 40,
  });
  const queue = await queueWith(
    replicas.a,
    {},
    payloads.map((payload, n) => ({ name: `${n}`, payload })),
  );

  for (const [n, payload] of payloads.entries()) {
    const { nodes } = await clientWith().searchTickets({ queue, where: { payload } });
    expect(names(nodes), JSON.stringify(payload)).toContain(`${n}`);
  }
});

test("text is looked for in the name and the last failure, in any case and as it is written", async () => {
  const [queue, work] = [
    await queueWith(replicas.a, {}, [{ name: "job" }, { name: "Émile 100%" }]),
    workOn(replicas.a),
  ];
  for (const message of ["first", "Timed OUT [a.*]"])
    await work.fail([{ lease: (await work.claim(queue))[0].lease, message, retryInMs: 0 }]);
  const having = (text: string) => search(queue, { text });

  expect([await having("éMILE"), await having("%"), await having("out [A.*]")]).toEqual([
    ["Émile 100%"],
    ["Émile 100%"],
    ["job"],
  ]);
  expect([await having("first"), await having("j.b"), await having("_"), await having("\\")]).toEqual([
    [],
    [],
    [],
    [],
  ]);
});

test("a finished ticket remembers its worker and its start, and is found by worker and time", async () => {
  const [queue, work] = [await queueWith(replicas.a, {}, inputs(4)), workOn(replicas.a)];
  const [done, dead] = await work.claim(queue, { limit: 3, worker: "w1" });
  const { startedAt } = await work.ticket(done.ticket.id, "startedAt");
  await work.complete([{ lease: done.lease }]);
  await work.fail([{ lease: dead.lease, message: "no", retry: false }]);
  await replicas.a.create(queue, [{ name: "late" }]);

  for (const { ticket } of [done, dead])
    expect(await work.ticket(ticket.id, "worker startedAt")).toEqual({ worker: "w1", startedAt });
  expect(await search(queue, { worker: "w1" })).toEqual(["t2", "t1", "t0"]);
  expect(await search(queue, { createdAfter: startedAt })).toEqual(["late"]);
});

test("a key finds only the tickets of its queues and groups", async () => {
  const [own, other] = [newQueue(), newQueue()];
  for (const queue of [own, other])
    await replicas.a.create(queue, [
      ...grouped("a1 b1", { tags: ["shared"] }),
      { name: "none", tags: ["shared"] },
    ]);
  const [ofQueue, ofGroup] = await Promise.all(
    [{ queues: [own] }, { queues: [own], groups: ["a"] }].map((scope) =>
      withKey(replicas.a, { roles: ["VIEWER"], ...scope }),
    ),
  );

  expect(await search(undefined, { tag: "shared" }, ofQueue.secret)).toEqual(["none", "b1", "a1"]);
  expect(await search(other, {}, ofQueue.secret)).toEqual([]);
  for (const where of [{}, { tag: "shared" }, { text: "1" }])
    expect(await search(undefined, where, ofGroup.secret)).toEqual(["a1"]);
  expect(await search(own, { group: "b" }, ofGroup.secret)).toEqual([]);
  expect(await clientWith(ofGroup.secret).countTickets({ queue: own, state: "WAITING" })).toBe(1);
});

test("metadata plays no part in comparing duplicates or repeats", async () => {
  const [client, queue] = [clientWith(), newQueue()];
  const create = (metadata: number, requestId?: string) =>
    client.createTicket({ name: "t", key: "k", metadata }, { queue, requestId });
  const { id } = await create(1, "r");

  expect([await create(2, "r"), await create(3)]).toEqual([
    { id, duplicate: false },
    { id, duplicate: true },
  ]);
  expect(await client.ticket(id)).toMatchObject({ metadata: 1 });
});

test.each([
  ["where.tag must have 1 to 255", { where: { tag: "" } }],
  ["where.text may not contain U+0000", { where: { text: "\0" } }],
  ["where.payload may be at most 8192", { where: { payload: "x".repeat(9000) } }],
  ["after is not a cursor", { where: {}, after: "nope" }],
])("%s", async (message, options) => {
  await expect(clientWith().searchTickets(options)).rejects.toThrow(message);
});

describeOnPostgres("when each payload takes long to read", () => {
  test("a page ends early, the next goes on from there, and there is no count", async () => {
    const queue = await queueWith(replicas.a, {}, inputs(8, "t", { payload: 1 }));
    const run = await openTransaction(replicas.databaseUrl);
    await run(`create or replace function ticketq.readable_json(document json) returns text language plpgsql immutable
      as $$ begin perform pg_sleep(0.2); return document::text; end $$`);
    await run("commit");
    const [client, where] = [clientWith(), { payload: 1 }];
    const pages = [await client.searchTickets({ queue, where })];
    while (pages[0].pageInfo.hasNextPage)
      pages.unshift(await client.searchTickets({ queue, where, after: pages[0].pageInfo.endCursor }));

    expect(pages.length).toBeGreaterThan(1);
    expect(pages.reverse().flatMap(({ nodes }) => names(nodes))).toEqual(names(inputs(8)).reverse());
    expect(await client.countTickets({ queue, where })).toBeNull();
  });
});
