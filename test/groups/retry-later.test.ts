import { expect, test } from "vitest";
import { RetryError, RetryLater } from "../../src/client/node.ts";
import { names } from "../support/api.ts";
import { clientOf } from "../support/clients.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { withKey } from "../support/keys.ts";
import { workOn } from "../support/leases.ts";
import {
  claimed,
  configure,
  configureGroup,
  grouped,
  queueWith,
  readGroup,
  readQueue,
  resume,
} from "../support/policies.ts";
import { hourMs } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";
import { inputs } from "../support/tickets.ts";

const replicas = useReplicas({ adminKey: "owner" });

const claimAll = async (queue: string) =>
  claimed(await workOn(replicas.b).claim(queue, { limit: 99 })).join(" ");
const pauseOf = (queue: string, group?: string) =>
  group
    ? readGroup(replicas.b, queue, group, "paused pausedUntil")
    : readQueue(replicas.b, queue, "paused pausedUntil");
const notPaused = { paused: false, pausedUntil: null };

/** A plain queue, of which a WORKER key has claimed the first tickets. */
async function claimFirst(tickets: object[], limit = 1) {
  const queue = await queueWith(replicas.a, {}, tickets);
  const work = workOn(await withKey(replicas.a, { roles: ["WORKER"], queues: [queue] }));
  const leases = (await work.claim(queue, { limit })).map(({ lease }) => lease);
  return { queue, work, leases };
}

test("a worker pauses a ticket's group, and an operator can end that", async () => {
  const { queue, work, leases } = await claimFirst([...grouped("x1 x2 y1"), { name: "free" }]);
  expect(await work.release(leases, hourMs, "GROUP")).toEqual([{ outcome: "OK", state: "SCHEDULED" }]);
  expect(await claimAll(queue)).toBe("y1 free");
  expect(await replicas.b.drain(queue)).toEqual([]);
  expect(await pauseOf(queue, "x")).toEqual({ paused: true, pausedUntil: expect.any(String) });
  // A change that has nothing to do with the pause leaves it alone.
  await configure(replicas.a, queue, { maxAttempts: 2 });
  await configureGroup(replicas.a, queue, "x", { weight: 2 });
  expect(await claimAll(queue)).toBe("");
  expect(await configureGroup(replicas.a, queue, "x", { paused: false })).toMatchObject(notPaused);
  expect(await claimAll(queue)).toBe("x2");
});

test("a worker pauses its queue, and an operator can end that", async () => {
  const { queue, work, leases } = await claimFirst(grouped("x1 y1"));
  await work.release(leases, hourMs, "QUEUE");
  expect([await claimAll(queue), await pauseOf(queue)]).toEqual([
    "",
    { paused: true, pausedUntil: expect.any(String) },
  ]);
  await resume(replicas.a, queue);
  expect([await claimAll(queue), await pauseOf(queue)]).toEqual(["y1", notPaused]);
});

test.each([
  ["GROUP", "x"],
  ["QUEUE", undefined],
])("a pause of the %s ends by itself, and a shorter one does not cut it short", async (scope, group) => {
  const { queue, work, leases } = await claimFirst(grouped("x1 x2 x3"), 2);
  await work.release([leases[0]], 1200, scope);
  const { pausedUntil } = await pauseOf(queue, group);
  await work.release([leases[1]], 1, scope);
  const [{ expiresAt }] = await workOn(replicas.b).claim(queue, { waitMs: 10_000, leaseMs: hourMs });
  expect(Date.parse(expiresAt) - hourMs).toBeGreaterThanOrEqual(Date.parse(pausedUntil));
  expect(await pauseOf(queue, group)).toEqual(notPaused);
});

test("a lost lease pauses nothing, and a ticket without a group pauses no other", async () => {
  const { queue, work, leases } = await claimFirst(
    [...grouped("x1"), { name: "free1" }, ...grouped("x2"), { name: "free2" }],
    2,
  );
  await work.complete([{ lease: leases[0] }]);
  await work.release([leases[0]], hourMs, "QUEUE");
  await work.release(leases, hourMs, "GROUP");
  expect(await claimAll(queue)).toBe("x2 free2");
});

test("workers on two replicas pause their groups at the same moment", async () => {
  const { queue, leases } = await claimFirst(grouped("w1 x1 y1 w2 x2 y2 z1"), 3);
  await Promise.all(
    leases.map((lease, n) => workOn(n % 2 ? replicas.a : replicas.b).release([lease], hourMs, "GROUP")),
  );
  expect(await claimAll(queue)).toBe("z1");
});

describeOnPostgres("behind many tickets without a group", () => {
  test("the first pause of a group changes them in several short transactions, and keeps their order", async () => {
    const { queue, work, leases } = await claimFirst(grouped("x1 x2"));
    for (const prefix of "ab") await replicas.a.create(queue, inputs(6000, prefix));
    await work.release(leases, hourMs, "GROUP");
    const sizes = await replicas.sql(
      "select count(*)::integer from ticketq.waiting where queue_id = (select id from ticketq.queues where name = $1) group by xmin::text",
      [queue],
    );
    expect(Math.max(...sizes.map(({ count }) => count))).toBeLessThanOrEqual(5000);
    const drained = [...(await replicas.b.drain(queue, 10_000)), ...(await replicas.b.drain(queue, 10_000))];
    expect(names(drained)).toEqual(names([...inputs(6000, "a"), ...inputs(6000, "b")]));
  });
});

async function handle(handler: (attempt: number) => unknown, maxAttempts = 1) {
  const client = clientOf(replicas.b.url, { key: "owner" });
  const queue = await queueWith(replicas.a, { maxAttempts });
  const failures: unknown[] = [];
  const { id } = await client.createTicket({ name: "call", group: "x" }, { queue });
  client.work(queue, ({ attempt }) => handler(attempt), { onFailure: (thrown) => failures.push(thrown) });
  return { client, queue, id, failures };
}

test("RetryLater uses no attempt and is no failure", async () => {
  const delays = [0, 1.5, -20];
  const { client, id, failures } = await handle((attempt) => {
    if (delays.length > 0) throw new RetryLater(delays.pop()!);
    return attempt;
  });
  expect(await client.result(id)).toBe(1);
  expect([failures, (await client.ticket(id))?.failures]).toEqual([[], []]);
});

test("RetryLater can pause the group", async () => {
  const { client, queue } = await handle(() => {
    throw new RetryLater(hourMs, { pause: "GROUP" });
  });
  await expect.poll(() => client.group(queue, "x")).toMatchObject({ paused: true, claimed: 0 });
});

test.each([
  ["delayMs must be a number of milliseconds, not NaN", () => new RetryLater(Number("Wed, 21 Oct"))],
  ['pause must be "GROUP" or "QUEUE"', () => new RetryLater(5, { pause: "group" as never })],
])("a RetryLater that makes no sense fails the attempt: %s", async (message, make) => {
  const { client, id } = await handle(() => {
    throw make();
  });
  await expect(client.result(id)).rejects.toThrow(message);
});

test("a RetryError uses an attempt, and sets the delay", async () => {
  const { client, id } = await handle(() => {
    throw new RetryError("The bank is closed.", { retryInMs: hourMs });
  }, 2);
  await expect
    .poll(() => client.ticket(id))
    .toMatchObject({ state: "SCHEDULED", attempt: 1, failures: [{ message: "The bank is closed." }] });
  const { runAt, failures } = (await client.ticket(id))!;
  expect(Date.parse(runAt) - Date.parse(failures[0].at)).toBe(hourMs);
});
