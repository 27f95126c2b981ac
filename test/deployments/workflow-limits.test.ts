import { expect, test } from "vitest";
import type { Client } from "../../src/client/index.ts";
import { clientOf, range } from "../support/clients.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { cappedReplica, MiB, ofBytes, refusal } from "../support/limits.ts";

const plain = (count: number) => range(count).map(() => ({ name: "t" }));
const start = async () => clientOf((await cappedReplica()).url, { timeoutMs: 120_000 });

async function leased(client: Client, queue: string) {
  await client.createTicket({ name: "parent" }, { queue });
  const [claim] = await client.claimTickets({ queue });
  return { lease: claim!.lease, id: claim!.ticket.id };
}

describeOnPostgres("with a 256 MB heap", () => {
  test("each limit on a ticket's labels and a queue's groups may be reached, and one more is refused", async () => {
    const client = await start();
    const create = (input: object) => client.createTicket({ name: "t", ...input }, { queue: "q" });
    const { id } = await create({});
    const calls: [field: string, last: number, (size: number) => Promise<unknown>][] = [
      ["metadata", 8192, (size) => create({ metadata: ofBytes(size) })],
      ["tags", 16, (size) => create({ tags: range(size).map(String) })],
      ["tags[0]", 255, (size) => create({ tags: ["🎫".repeat(size)] })],
      ["where.payload", 8192, (size) => client.searchTickets({ where: { payload: ofBytes(size) } })],
      ["weight", 1000, (size) => client.configureGroup("q", "g", { weight: size })],
      ["first", 1000, (size) => client.request(`{ queue(name: "q") { groups(first: ${size}) { name } } }`)],
      ["last", 1000, (size) => client.ticketLogs(id, size)],
      ["value", MiB, (size) => client.signalTicket(id, `signal ${size}`, ofBytes(size))],
      [
        "complete",
        16,
        async (size) => {
          const held = await Promise.all(range(size).map((n) => leased(client, `q${size}-${n}`)));
          return client.exchangeTickets(held.map(({ lease }) => ({ lease })));
        },
      ],
    ];
    for (const [field, last, call] of calls) {
      await call(last);
      const error = await call(last + 1).catch((thrown) => thrown);
      expect(error, field).toMatchObject(refusal(`${field} `));
      expect(error, field).toMatchObject(refusal(String(last)));
    }
  });

  test("logs and a failure's detail are cut at their limits", async () => {
    const client = await start();
    const { id, lease } = await leased(client, "q");
    await client.extendLeases([{ lease, log: range(1001).map((n) => String(n).padEnd(2001, "é")) }]);
    const lines = await client.ticketLogs(id, 1000);
    expect(lines.map(({ message }) => message)).toEqual(
      range(1000).map((n) => String(n + 1).padEnd(2000, "é")),
    );

    await client.failTickets([{ lease, message: "no", detail: "x".repeat(16_385) }]);
    expect((await client.ticket(id))?.failures[0]?.detail).toHaveLength(16_384);
  });

  test("a ticket may have 1,000 steps and 1,000 signals", async () => {
    const client = await start();
    const { id, lease } = await leased(client, "q");
    await client.saveSteps(range(1000).map((n) => ({ lease, name: `s${n}`, value: n })));
    await Promise.all(range(1000).map((n) => client.signalTicket(id, `s${n}`, n)));
    await expect(client.saveSteps([{ lease, name: "more", value: 0 }])).rejects.toMatchObject(
      refusal("1000"),
    );
    await expect(client.signalTicket(id, "more", 0)).rejects.toMatchObject(refusal("1000"));
    const workflow = await client.ticketWorkflow(id);
    expect([workflow?.steps.length, workflow?.signals.length]).toEqual([1000, 1000]);
  });

  test("a ticket's steps may fill 16 MiB, and one answer 48", async () => {
    const client = await start();
    const save = (lease: string, n: number) =>
      client.saveSteps([{ lease, name: `s${n}`, value: ofBytes(MiB - 100) }]);
    const readSteps = (first: number) =>
      client.request<{ tickets: { nodes: { steps: unknown[] }[] } }>(
        `{ tickets(queue: "q", state: CLAIMED, first: ${first}) { nodes { steps { value } } } }`,
      );
    for (const _ of range(4)) {
      const { lease } = await leased(client, "q");
      for (const n of range(16)) await save(lease, n);
      await expect(save(lease, 16)).rejects.toMatchObject({ reason: "TOO_LARGE" });
    }
    expect((await readSteps(3)).tickets.nodes.map(({ steps }) => steps.length)).toEqual([16, 16, 16]);
    await expect(readSteps(4)).rejects.toMatchObject({ reason: "TOO_LARGE" });
  });

  test("a ticket may have 10,000 dependencies, and a call 100,000", async () => {
    const client = await start();
    const ids = (await client.createTickets(plain(10_000))).map(({ id }) => id);
    const { id: another } = await client.createTicket({ name: "t" });
    const joins = range(10).map(() => ({ name: "join", dependsOn: ids }));
    await expect(client.createTicket({ name: "join", dependsOn: [...ids, another] })).rejects.toMatchObject(
      refusal("10000"),
    );
    await expect(
      client.createTickets([...joins, { name: "join", dependsOn: [another] }]),
    ).rejects.toMatchObject(refusal("100000"));
    await client.createTickets(joins);
    expect((await client.queue("default"))?.counts.blocked).toBe(10);
  });

  test("a parent may have 100,000 children", async () => {
    const client = await start();
    const { id, lease } = await leased(client, "q");
    const add = (step: string, count: number) =>
      client.createTickets(plain(count), { queue: "q", parent: { lease, step } });
    for (const n of range(10)) await add(`s${n}`, 10_000);
    await expect(add("more", 1)).rejects.toMatchObject(refusal("100000"));
    expect((await client.ticketWorkflow(id))?.childCounts.waiting).toBe(100_000);
  });
});
