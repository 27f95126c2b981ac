import { expect, test } from "vitest";
import { NotCompletedError, TicketqError } from "../../src/client/node.ts";
import { newQueue } from "../support/api.ts";
import { clientOf, proxyTo, range, take } from "../support/clients.ts";
import { useReplicas } from "../support/servers.ts";

const key = "a-key-that-is-long-enough-for-an-admin";
const replicas = useReplicas({ adminKey: key });
const connect = (url = replicas.a.url) => clientOf(url, { key });

test("concurrent creates, claims, extensions, completions and failures take one message each", async () => {
  const [queue, proxy] = [newQueue(), await proxyTo(replicas.a.url)];
  const client = connect(proxy.url);
  const created = await Promise.all(
    range(50).map((payload) => client.createTicket({ name: "n", payload }, { queue })),
  );
  const claims = (await Promise.all(range(50).map(() => client.claimTickets({ queue })))).flat();
  expect(claims.map(({ ticket }) => [ticket.id, ticket.payload])).toEqual(
    created.map(({ id }, n) => [id, n]),
  );
  await Promise.all(claims.map(({ lease }) => client.extendLeases([{ lease }])));
  const results = await Promise.all(
    claims.map(({ lease }, n) =>
      n % 2
        ? client.completeTickets([{ lease, result: n }])
        : client.failTickets([{ lease, message: "no", retry: false }]),
    ),
  );
  expect(results.flat().map(({ state }) => state)).toEqual(
    range(50).map((n) => (n % 2 ? "COMPLETED" : "FAILED")),
  );
  expect(proxy.answers).toBe(5);
  expect(await client.result(created[7]!.id)).toBe(7);
  await expect(client.result(created[0]!.id)).rejects.toThrow(NotCompletedError);
});

test("a bad ticket fails only its own call, and the rest keep their order", async () => {
  const [queue, client] = [newQueue(), connect()];
  const cycle: Record<string, unknown> = {};
  cycle.self = cycle;
  const payloads = [
    Number.NaN,
    1n,
    cycle,
    new Map(),
    new Date(),
    [undefined],
    "x".repeat(2 ** 20),
    "x".repeat(2 ** 24),
  ];
  const bad = [
    ...payloads.map((payload) => ({ name: "bad", payload })),
    { name: "" },
    { name: "bad", priority: 0.5 },
  ];
  const inputs = [
    ...bad.flatMap((input, n) => [{ name: `${n}`, key: `${n}` }, input]),
    { name: "other", key: "0" },
  ];
  const codes = await Promise.all(
    inputs.map((input) =>
      client.createTicket<unknown>(input, { queue }).then(
        () => "ok",
        (error) => error.code,
      ),
    ),
  );
  expect(codes).toEqual([...bad.flatMap(() => ["ok", "BAD_USER_INPUT"]), "CONFLICT"]);
  expect((await client.tickets({ queue })).nodes.map(({ name }) => name)).toEqual(
    range(bad.length).map(String),
  );
});

test("a payload is sent as it was at the call", async () => {
  const [client, payload] = [connect(), JSON.parse('{"n":1,"__proto__":{"a":2}}')];
  const creating = client.createTicket({ name: "n", payload, runAt: new Date(0) }, { queue: newQueue() });
  payload.n = 2;
  expect(JSON.stringify((await client.ticket((await creating).id))?.payload)).toBe(
    '{"n":1,"__proto__":{"a":2}}',
  );
});

test("merged calls stay under the limits on size", async () => {
  const [queue, client, payload] = [newQueue(), connect(), "x".repeat(1_000_000)];
  await Promise.all(range(20).map(() => client.createTicket({ name: "big", payload }, { queue })));
  expect((await Promise.all(range(20).map(() => client.claimTickets({ queue })))).flat()).toHaveLength(20);
});

test("a caller's own requestId holds across clients", async () => {
  const options = { queue: newQueue(), requestId: "mine" };
  const [first] = await Promise.all([
    connect().createTicket({ name: "n" }, options),
    connect().createTicket({ name: "m" }, { queue: options.queue }),
  ]);
  expect(await connect(replicas.b.url).createTicket({ name: "n" }, options)).toEqual(first);
});

test("events reach a consumer that falls far behind, once each and in order", async () => {
  const [queue, client] = [newQueue(), connect()];
  const events = client.ticketEvents({ queue, after: await client.eventCursor(queue) });
  const ids = [(await client.createTicket({ name: "first" }, { queue })).id];
  const seen = await take(events, 1);
  const pacer = client.ticketEvents({ queue, after: seen[0]!.cursor });
  const paced = take(pacer, 10_500);
  await Promise.all(range(10_500).map(() => client.createTicket({ name: "n" }, { queue })));
  ids.push(...(await paced).map(({ ticketId }) => ticketId));
  seen.push(...(await take(events, 10_500)));
  expect(seen.map(({ ticketId }) => ticketId)).toEqual(ids);
  expect(new Set(ids).size).toBe(10_501);
  const parked = events.next();
  await events.return?.();
  expect((await parked).done).toBe(true);
});

test("an operator's calls, watches and raw documents", async () => {
  const [queue, client] = [newQueue(), connect()];
  const [a, b] = await client.createTickets([{ name: "a" }, { name: "b" }], { queue });
  const [where, one] = [{ ids: [b!.id] }, { count: 1, more: false, skippedCount: 0, skipped: [] }];
  const updates = client.ticketUpdates(b!.id);
  expect(await take(updates, 1)).toMatchObject([{ state: "WAITING" }]);
  expect(await client.cancelTickets({ queue, where })).toEqual(one);
  expect(await take(updates, 2)).toMatchObject([{ state: "CANCELLED" }, undefined]);
  expect(await client.requeueTickets({ queue, where })).toEqual(one);
  expect(await client.reprioritizeTickets({ queue, where, priority: -1 })).toEqual(one);
  expect(await client.drainTickets({ queue })).toMatchObject([{ id: b!.id }, { id: a!.id }]);
  expect(await client.purgeTickets({ queue, where })).toEqual(one);
  await expect(client.result(b!.id)).rejects.toMatchObject({ code: "NOT_FOUND" });
  await expect(client.ticketUpdates(b!.id).next()).rejects.toMatchObject({ code: "NOT_FOUND" });
  expect(await take(client.queueUpdates(queue), 1)).toEqual([await client.queue(queue)]);
  expect(await client.queues()).toContainEqual(await client.queue(queue));
  expect((await client.cluster()).replicas).not.toEqual([]);
  expect(await client.request("query ($id: ID!) { ticket(id: $id) { name } }", { id: a!.id })).toEqual({
    ticket: { name: "a" },
  });
  expect(await take(client.subscribe(`subscription { ticketUpdates(id: "${a!.id}") { name } }`), 2)).toEqual([
    { ticketUpdates: { name: "a" } },
    undefined,
  ]);
  await expect(client.request("{ nonsense }")).rejects.toMatchObject({ code: "BAD_USER_INPUT" });
});

test("a wrong key, an abort and a close each end a call", async () => {
  await expect(clientOf(replicas.a.url, { key: "wrong" }).queues()).rejects.toMatchObject({
    code: "UNAUTHENTICATED",
  });
  const [client, wait] = [connect(), { queue: newQueue(), waitMs: 60_000 }];
  await expect(client.claimTickets({ ...wait, signal: AbortSignal.timeout(100) })).rejects.toMatchObject({
    name: "TimeoutError",
  });
  const waiting = expect(client.claimTickets(wait)).rejects.toThrow(TicketqError);
  await client.close();
  await waiting;
});

test("a claim aborted at once is delivered or never made", async () => {
  const [queue, client, leaving] = [newQueue(), connect(), new AbortController()];
  await client.createTicket({ name: "n" }, { queue });
  const claiming = client.claimTickets({ queue, signal: leaving.signal }).catch(() => []);
  leaving.abort();
  const { length } = await claiming;
  await expect.poll(() => replicas.a.counts(queue)).toMatchObject({ claimed: length, waiting: 1 - length });
});
