import { expect, test } from "vitest";
import type { Api, Data } from "../support/api.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { workOn } from "../support/leases.ts";
import { cappedReplica, MiB, ofBytes, refusal } from "../support/limits.ts";
import { configure } from "../support/policies.ts";
import { claimedTicket, eventsAfter } from "../support/scenes.ts";
import { schedulesOn, yearly } from "../support/schedules.ts";
import { inputs, times } from "../support/tickets.ts";

const nested = (depth: number): unknown => (depth === 0 ? 0 : [nested(depth - 1)]);
const tickets = (length: number) => "🎫".repeat(length);

async function limitsOf(api: Api): Promise<[field: string, last: number, (size: number) => Promise<Data>][]> {
  const work = workOn(api);
  const { id, lease } = await claimedTicket(api);
  const create = (input: object) => api.create("q", [{ name: "x", ...input }]);
  const createWith = (argument: string) =>
    api.call(`mutation { createTicket(input: { name: "x" }, ${argument}) { id } }`);
  const put = (value: unknown) =>
    api.call('mutation ($value: JSON!) { putCacheEntry(key: "k", value: $value) { version } }', { value });
  const many = (size: number, item: unknown) => Array(size).fill(item);
  const band = (name: string) => configure(api, "banded", { bands: [{ name, maxPriority: 0, weight: 1 }] });
  return [
    ["inputs[0].name", 1024, (size) => create({ name: tickets(size) })],
    ["inputs[0].key", 255, (size) => create({ key: tickets(size) })],
    ["inputs[0].group", 255, (size) => create({ group: tickets(size) })],
    ["inputs[0].priority", 32_767, (size) => create({ priority: size })],
    ["inputs[0].priority", 32_768, (size) => create({ priority: -size })],
    ["inputs[0].payload", MiB, (size) => create({ payload: ofBytes(size) })],
    ["inputs[0].payload", 100, (size) => create({ payload: nested(size) })],
    ["inputs[0].progress", 2 ** 14, (size) => work.extend([{ lease, progress: ofBytes(size) }])],
    ["inputs[0].result", MiB, (size) => work.complete([{ lease, result: ofBytes(size) }])],
    ["inputs[0].result", 100, (size) => work.complete([{ lease, result: nested(size) }])],
    ["value", MiB, (size) => put(ofBytes(size))],
    ["value", 100, (size) => put(nested(size))],
    ["inputs", 10_000, (size) => api.create("q", inputs(size))],
    ["where.ids", 10_000, (size) => work.cancel("q", { where: { ids: many(size, id) } })],
    ["first", 10_000, (size) => api.call(`{ tickets(queue: "q", first: ${size}) { nodes { id } } }`)],
    ["limit", 10_000, (size) => work.claim("q", { limit: size })],
    ["limit", 10_000, (size) => api.drain("q", size)],
    ["limit", 10_000, (size) => work.cancel("q", { state: "CLAIMED", limit: size })],
    ["worker", 255, (size) => work.claim("q", { worker: tickets(size) })],
    ["requestId", 255, (size) => createWith(`requestId: "${tickets(size)}"`)],
    ["queue", 128, (size) => createWith(`queue: "${"q".repeat(size)}"`)],
    ["bands[0].name", 128, (size) => band("b".repeat(size))],
    ["name", 128, (size) => schedulesOn(api).put("q", yearly, { name: "s".repeat(size) })],
    ["waitMs", 300_000, (size) => createWith(`waitMs: ${size}`)],
    ["waitMs", 300_000, (size) => work.claim("default", { waitMs: size })],
    ["waitMs", 300_000, (size) => work.ticket(id, "state", size)],
  ];
}

describeOnPostgres("with a 256 MB heap", () => {
  test("each limit may be reached, and one more is refused by name", async () => {
    for (const [field, last, call] of await limitsOf(await cappedReplica())) {
      await call(last);
      await expect(call(last + 1), field).rejects.toMatchObject(refusal(`${field} `));
      await expect(call(last + 1), field).rejects.toMatchObject(refusal(String(last)));
    }
  });

  test("10,000 leases settle in one call, and one more is refused", async () => {
    const replica = await cappedReplica();
    const work = workOn(replica);
    await replica.create("q", inputs(10_000));
    for (const settle of [
      (items: Data[]) => work.release(items.map(({ lease }) => lease)),
      (items: Data[]) => work.fail(items.map((item) => ({ ...item, message: "no", retryInMs: 0 }))),
      (items: Data[]) => work.extend(items).then(() => work.complete(items)),
    ]) {
      const items = (await work.claim("q", { limit: 10_000 })).map(({ lease }) => ({ lease }));
      await expect(settle([...items, items[0]])).rejects.toMatchObject(refusal("10000"));
      expect((await settle(items)).filter(({ outcome }: Data) => outcome === "OK")).toHaveLength(10_000);
    }
  });

  test("a request of 16 MiB is taken on either transport, and its tickets come back", async () => {
    const replica = await cappedReplica();
    const create = "mutation ($inputs: [TicketInput!]!) { createTickets(inputs: $inputs) { id } }";
    const batch = Array(10_000).fill({ name: "t", payload: Array(78).fill({ key: "0123456789" }) });
    const body = JSON.stringify({ query: create, variables: { inputs: batch } });
    expect((await replica.post(body.padEnd(16 * MiB + 1))).status).toBe(413);
    expect((await replica.post(body.padEnd(16 * MiB))).status).toBe(200);
    expect(await replica.socket().call(create, { inputs: batch })).toHaveLength(10_000);
    let drained = 0;
    while (drained < 20_000) drained += (await replica.drain("default", 10_000, 0, "payload")).length;
    expect(await replica.counts("default")).toMatchObject({ waiting: 0, drained: 20_000 });
  });

  test("the largest answers are given", async () => {
    const replica = await cappedReplica();
    for (let n = 0; n < 2; n++) await replica.create("q", inputs(10, "t", { payload: ofBytes(MiB) }));
    const aliases = (count: number) =>
      inputs(count)
        .map(({ name }) => `${name}: payload`)
        .join(" ");
    expect(await replica.list("q", "WAITING", aliases(4))).toHaveLength(16);
    await expect(replica.list("q", "WAITING", aliases(5))).rejects.toMatchObject(refusal("cost"));
    expect(await workOn(replica).claim("q", { limit: 10_000 })).toHaveLength(16);
  });

  test("a subscriber that reads nothing of 300 MB of events catches up", async () => {
    const replica = await cappedReplica();
    const socket = replica.socket();
    const connected = new Promise<Data>((resolve) => socket.client.on("connected", resolve));
    let events = 0;
    socket.client.subscribe(
      {
        query: `subscription { ticketEvents(after: "${await replica.cursor("default")}") { ticket { payload } } }`,
      },
      { next: () => events++, error() {}, complete() {} },
    );
    await replica.create("default", inputs(1));
    await expect.poll(() => events).toBe(1);
    (await connected).pause();
    const quick = eventsAfter(replica, "default", await replica.cursor("default"));
    for (let n = 0; n < 20; n++)
      await replica.create("default", inputs(15, "t", { payload: "x".repeat(1e6) }));
    await expect.poll(() => quick.values.length).toBe(300);
    (await connected).resume();
    await expect.poll(() => events).toBe(301);
  });

  test("400 cache entries of the largest size are read at once", async () => {
    const replica = await cappedReplica();
    await replica.sql(
      "insert into ticketq.cache_entries select n, to_json(repeat('x', 1000000)), 1 from generate_series(0, 399) n",
    );
    const socket = replica.socket();
    const read = "query ($key: String!) { cacheEntry(key: $key) { version } }";
    expect(await times(400, (n) => socket.call(read, { key: String(n) }))).toEqual(
      Array(400).fill({ version: "1" }),
    );
  });

  test("the events of one large SQL transaction are read in pages", async () => {
    const replica = await cappedReplica();
    const events = eventsAfter(replica, "q", await replica.cursor("q"), "ticketId");
    const rows = await replica.sql(
      "select ticketq.create_ticket('x', queue => 'q') as id from generate_series(1, 25000)",
    );
    await expect.poll(() => events.values.length).toBe(rows.length);
    expect(events.values).toEqual(rows.map(({ id }) => ({ ticketId: id })));
    const [{ bytes }] = await replica.sql(
      "select length(runs::text) as bytes from ticketq.read_events('q', 0)",
    );
    expect(bytes).toBeLessThan(500_000);
    expect(await replica.counts("q")).toMatchObject({ waiting: rows.length });
  });

  test("a connection may have 10,000 operations open", async () => {
    const socket = (await cappedReplica()).socket();
    const waits = Array.from({ length: 10_001 }, () =>
      socket.subscribe("mutation { claimTickets(waitMs: 60000) { lease } }"),
    );
    await expect.poll(() => waits.at(-1)!.errors).toMatchObject([{ extensions: { code: "OVERLOADED" } }]);
    expect(waits.filter(({ errors }) => errors.length > 0)).toHaveLength(1);
  });
});
