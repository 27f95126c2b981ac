import { once } from "node:events";
import { expect, test } from "vitest";
import { type Data, newQueue } from "../support/api.ts";
import { cliAt } from "../support/cli.ts";
import { clientOf } from "../support/clients.ts";
import { workOn } from "../support/leases.ts";
import { configure, queueWith } from "../support/policies.ts";
import { hourMs } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();

const ms = (time: string) => Date.parse(time);

test("no claim or extension takes a lease past the attempt's time limit", async () => {
  const work = workOn(replicas.b);
  const queue = await queueWith(replicas.a, {}, [
    { name: "short", timeoutMs: hourMs },
    { name: "long", timeoutMs: 3 * hourMs },
    { name: "none" },
  ]);
  const claims = await work.claim(queue, { limit: 3, leaseMs: 2 * hourMs });
  const start = ms(claims[2].expiresAt) - 2 * hourMs;
  const hours = (leases: Data[]) => leases.map(({ expiresAt }) => (ms(expiresAt) - start) / hourMs);
  expect(hours(claims)).toEqual([1, 2, 2]);
  expect(await work.ticket(claims[0].ticket.id, "leaseExpiresAt")).toEqual({
    leaseExpiresAt: claims[0].expiresAt,
  });
  expect(hours(await work.extend(claims.map(({ lease }) => ({ lease, leaseMs: 5 * hourMs }))))).toEqual([
    1,
    3,
    expect.closeTo(5, 1),
  ]);
});

test("a worker that keeps renewing loses the ticket, which backs off and has its whole time again", async () => {
  const work = workOn(replicas.b);
  const queue = await queueWith(replicas.a, { retryDelayMs: 300 }, [
    { name: "t", timeoutMs: 400, maxAttempts: 2 },
  ]);
  const [{ lease, ticket }] = await work.claim(queue);
  await expect.poll(() => work.extend([{ lease }])).toMatchObject([{ outcome: "LEASE_LOST" }]);
  const [second] = await work.claim(queue, { waitMs: 10_000 });
  const { state, failures } = await work.ticket(ticket.id, "state failures { at message }", 10_000);
  expect([state, failures]).toMatchObject(["FAILED", Array(2).fill({ message: "The attempt timed out." })]);
  expect(ms(second.expiresAt) - ms(failures[0].at)).toBeGreaterThanOrEqual(300 + 400);
});

test("a lease that lapses before the time limit is no timeout", async () => {
  const queue = await queueWith(replicas.a, {}, [{ name: "t", timeoutMs: hourMs, maxAttempts: 1 }]);
  const [{ ticket }] = await workOn(replicas.a).claim(queue, { leaseMs: 1 });
  expect(await workOn(replicas.b).ticket(ticket.id, "failures { message }", 10_000)).toMatchObject({
    failures: [{ message: expect.stringContaining("lapsed") }],
  });
});

test("the queue's limit applies to each ticket that has none, even one that was already waiting", async () => {
  const { a, b } = replicas;
  const queue = await queueWith(a, {}, [{ name: "before" }]);
  await configure(b, queue, { timeoutMs: hourMs });
  expect(
    await a.create(queue, [{ name: "after" }, { name: "own", timeoutMs: 2 * hourMs }], "timeoutMs"),
  ).toEqual([{ timeoutMs: hourMs }, { timeoutMs: 2 * hourMs }]);
  const claims = await workOn(b).claim(queue, { limit: 3, leaseMs: 9 * hourMs });
  expect(claims.map(({ expiresAt }) => ms(expiresAt) - ms(claims[0].expiresAt))).toEqual([0, 0, hourMs]);
  await configure(b, queue, {}, ["TIMEOUT_MS"]);
  expect(await a.list(queue, "CLAIMED", "timeoutMs")).toEqual(
    [null, null, 2 * hourMs].map((timeoutMs) => ({ timeoutMs })),
  );
});

test("checkLeases tells current leases from lost ones, in input order, and extends none", async () => {
  const work = workOn(replicas.a);
  const queue = await queueWith(replicas.a, {}, [{ name: "kept" }, { name: "cancelled" }]);
  const [kept, cancelled] = await work.claim(queue, { limit: 2 });
  await work.cancel(queue, { where: { ids: [cancelled.ticket.id] } });
  const current = { outcome: "OK", state: "CLAIMED", expiresAt: kept.expiresAt };
  expect(
    await clientOf(replicas.b.url).checkLeases([
      cancelled.lease,
      kept.lease,
      kept.lease.replace(/^\w+/, "0".repeat(16)),
      kept.lease,
    ]),
  ).toEqual([
    { outcome: "LEASE_LOST", state: "CANCELLED", expiresAt: null },
    current,
    { outcome: "LEASE_LOST", state: "CLAIMED", expiresAt: null },
    current,
  ]);
});

test.each([
  ["heeds its signal", (signal: AbortSignal) => once(signal, "abort")],
  ["hangs", () => new Promise(() => {})],
])(
  "in a pool, a handler that %s is aborted at its time limit, and its place goes to the next ticket",
  async (_, wait) => {
    const [client, queue] = [clientOf(replicas.b.url), newQueue()];
    const [slow, next] = await client.createTickets(
      [{ name: "slow", timeoutMs: 150, maxAttempts: 1 }, { name: "next" }],
      { queue },
    );
    const signals: AbortSignal[] = [];
    const failures: unknown[] = [];
    client.work(
      queue,
      ({ name }, { signal }) => {
        signals.push(signal);
        return name === "slow" ? wait(signal) : "done";
      },
      { onFailure: (thrown) => failures.push(thrown), onError() {} },
    );
    expect(await client.result(next.id)).toBe("done");
    await expect(client.result(slow.id)).rejects.toThrow("The attempt timed out.");
    expect([signals[0].reason.name, failures]).toEqual(["TimeoutError", [signals[0].reason]]);
  },
);

test("a cancel reaches a running handler long before its lease would be renewed", async () => {
  const [client, queue] = [clientOf(replicas.b.url), newQueue()];
  const { id } = await client.createTicket({ name: "t" }, { queue });
  const reasons: string[] = [];
  client.work(
    queue,
    async (_, { signal }) => {
      await workOn(replicas.a).cancel(queue, { where: { ids: [id] } });
      if (!signal.aborted) await once(signal, "abort");
      reasons.push(signal.reason.message);
    },
    { leaseMs: hourMs },
  );
  await expect.poll(() => reasons).toEqual(["The ticket was cancelled."]);
  expect(await client.ticket(id)).toMatchObject({ state: "CANCELLED", cancelReason: "REQUESTED" });
});

test("the command line sets a limit, and stops a program that passes it", async () => {
  const [cli, client, queue] = [cliAt(replicas.a.url), clientOf(replicas.a.url), newQueue()];
  expect(
    (await cli.run("queue", queue, "--ticket-timeout-ms", "200", "--timeout-ms", "9999")).stdout,
  ).toMatch(/^ticket-timeout-ms +200$/m);
  const create = async (...args: string[]) =>
    (await cli.run("create", "t", "-q", queue, "--max-attempts", "1", ...args)).stdout.trim();
  const [slow, quick] = [
    await create("--payload", "600"),
    await create("--payload", "0.4", "--ticket-timeout-ms", "60000"),
  ];
  cli.start("work", "-q", queue, "--", "xargs", "sleep");
  await expect(client.result(slow)).rejects.toThrow("The attempt timed out.");
  expect(await client.result(quick)).toBeNull();
});
