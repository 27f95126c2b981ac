import { expect, test } from "vitest";
import { createClient } from "../../src/client/node.ts";
import { type Data, newQueue } from "../support/api.ts";
import { clientOf } from "../support/clients.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();
const refusal = (text: string) => ({ code: "BAD_USER_INPUT", message: expect.stringContaining(text) });
const state = "WAITING";
const purge =
  "mutation ($queue: String!, $w: TicketFilter) { purgeTickets(queue: $queue, state: WAITING, where: $w) { count } }";

class WithField {
  group = undefined;
}

class WithGetter {
  get group() {
    return undefined;
  }
}

class Selection {
  state = state;
  queue: string;
  constructor(queue: string) {
    this.queue = queue;
  }
  get where() {
    return { group: undefined };
  }
}

test.for<[string, (client: Data, queue: string) => unknown]>([
  ["where.group", (client, queue) => client.purgeTickets({ queue, state, where: { group: null } })],
  ["where.group", (client, queue) => client.cancelTickets({ queue, state, where: { group: undefined } })],
  [
    "createdBefore",
    (client, queue) => client.purgeTickets({ queue, state, where: { createdBefore: new Date("last week") } }),
  ],
  ["where has no value", (client, queue) => client.purgeTickets({ queue, state, where: undefined })],
  [
    "where has no value",
    (client, queue) => client.reprioritizeTickets({ queue, state, priority: 1, where: null }),
  ],
  ["where.group", (client, queue) => client.purgeTickets({ queue, state, where: new WithField() })],
  ["where.group", (client, queue) => client.purgeTickets({ queue, state, where: new WithGetter() })],
  ["where.group", (client, queue) => client.purgeTickets({ queue, state, where: { group: () => "a" } })],
  ["where.group", (client, queue) => client.purgeTickets(new Selection(queue))],
  [
    "where must be",
    (client, queue) => client.purgeTickets({ queue, state, where: new Map([["group", "a"]]) }),
  ],
  [
    "where must be",
    (client, queue) => client.purgeTickets({ queue, state, where: Promise.resolve({ group: "a" }) }),
  ],
  ["where must be", (client, queue) => client.purgeTickets({ queue, state, where: [] })],
  ["where must be", (client, queue) => client.purgeTickets({ queue, state, where: "" })],
  ["where has no value", (client, queue) => client.request(purge, { queue })],
  ["where has no value", (client, queue) => client.request(purge, { queue, w: null })],
  [
    "where has no value",
    (client, queue) =>
      client.request(purge.replace("where: $w", "where: null").replace(", $w: TicketFilter", ""), { queue }),
  ],
  ["where.group", (client, queue) => client.request(purge, { queue, w: { group: undefined } })],
  ["queue has no value", (client) => client.drainTickets({ queue: undefined })],
  ["limit has no value", (client, queue) => client.purgeTickets({ queue, state, limit: undefined })],
  [
    "inputs[1].payload",
    (client, queue) => client.createTickets([{ name: "x" }, { name: "x", payload: Number.NaN }], { queue }),
  ],
  ["band has no value", (client, queue) => client.drainTickets({ queue, band: undefined })],
  ["ifVersion has no value", (client) => client.removeCacheEntry("k", { ifVersion: undefined })],
  ["ifVersion has no value", (client) => client.putCacheEntry("k", 1, { ifVersion: undefined })],
  ["group is no option", (client, queue) => client.cancelTickets({ queue, state, group: "a" })],
  ["options must be an object", (client, queue) => client.drainTickets(queue)],
  ["options must be an object", (client, queue) => client.claimTickets(queue)],
  ["options must be an object", (client, queue) => client.createTicket({ name: "x" }, queue)],
  ["delayMs is no option", (client, queue) => client.createTickets([{ name: "x" }], { queue, delayMs: 1 })],
  ["concurency is no option", (client, queue) => client.work(queue, () => null, { concurency: 3 })],
  ["apiKey is no option", () => createClient({ url: replicas.a.url, apiKey: "k" } as Data)],
  [
    "where.group",
    (client, queue) =>
      client.request(
        `mutation ($group: String) { purgeTickets(queue: "${queue}", state: WAITING, where: { group: $group }) { count } }`,
        { grop: "a" },
      ),
  ],
])("a slip is refused with %s, and changes nothing (%#)", async ([text, call]) => {
  const [client, queue] = [clientOf(replicas.a.url), newQueue()];
  await client.createTicket({ name: "kept" }, { queue });
  for (const _ of ["interpreted", "compiled"])
    await expect((async () => call(client, queue))()).rejects.toMatchObject(refusal(text));
  expect(await replicas.a.counts(queue)).toMatchObject({ waiting: 1 });
  expect(await client.queue("default")).toBeNull();
});

test.for<[string, (client: Data, queue: string, id: string) => Promise<unknown>]>([
  ["no where", (client, queue) => client.purgeTickets({ queue, state })],
  ["an empty where", (client, queue) => client.request(purge, { queue, w: {} })],
  [
    "ids with no state",
    (client, queue, id) => client.purgeTickets({ queue, state: undefined, where: { ids: [id] } }),
  ],
])("%s is no slip", async ([, call]) => {
  const [client, queue] = [clientOf(replicas.a.url), newQueue()];
  await call(client, queue, (await client.createTicket({ name: "gone" }, { queue })).id);
  expect(await replicas.a.counts(queue)).toMatchObject({ waiting: 0 });
});
