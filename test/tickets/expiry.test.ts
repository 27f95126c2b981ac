import { describe, expect, test } from "vitest";
import { names, newQueue } from "../support/api.ts";
import { cliAt } from "../support/cli.ts";
import { clientOf } from "../support/clients.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { workOn } from "../support/leases.ts";
import { claimed, configure, grouped, pause, queueWith, threeBands } from "../support/policies.ts";
import { hourMs } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";
import { openTransaction } from "../support/sessions.ts";
import { inputs } from "../support/tickets.ts";

const replicas = useReplicas();

const past = "2001-01-01T00:00:00Z";
const expired = { state: "CANCELLED", cancelReason: "EXPIRED" };
const endOf = (id: string) => workOn(replicas.b).ticket(id, "state cancelReason", 10_000);

describe.each([{}, { bands: threeBands }, { ordering: "FAIR" }, { strictGroups: true }])(
  "in a queue with %j",
  (settings) => {
    test("an expired ticket is not handed out, even in the commit that creates it, and is then cancelled", async () => {
      const queue = await queueWith(replicas.a, settings);
      const { createTickets, claimTickets, drainTickets } = (
        await replicas.a.result(
          `mutation ($inputs: [TicketInput!]!) {
          createTickets(queue: "${queue}", inputs: $inputs) { id }
          claimTickets(queue: "${queue}") { ticket { name } }
          drainTickets(queue: "${queue}") { name }
        }`,
          { inputs: [...grouped("a1 b1", { expiresAt: past }), ...grouped("a2 b2", { ttlMs: hourMs })] },
        )
      ).data;
      expect([claimed(claimTickets), names(drainTickets)]).toEqual([["a2"], ["b2"]]);
      expect(await endOf(createTickets[0].id)).toEqual(expired);
    });

    test("a claim finds the live ticket behind more expired ones than one sweep takes", async () => {
      const queue = await queueWith(replicas.a, settings, [
        ...inputs(6000, "t", { group: "a", expiresAt: past }),
        ...grouped("a!"),
      ]);
      expect(claimed(await workOn(replicas.b).claim(queue, { limit: 9 }))).toEqual(["a!"]);
      await expect.poll(() => replicas.a.counts(queue)).toMatchObject({ waiting: 0, cancelled: 6000 });
    });
  },
);

test("ttlMs counts from the creation, and a ticket expires in a paused queue and after a change of ordering", async () => {
  const queue = newQueue();
  await pause(replicas.a, queue);
  const [ticket] = await replicas.a.create(
    queue,
    [{ name: "t", priority: 3, ttlMs: 600 }],
    "id createdAt expiresAt",
  );
  await configure(replicas.a, queue, { ordering: "FIFO" });
  expect(Date.parse(ticket.expiresAt) - Date.parse(ticket.createdAt)).toBe(600);
  expect(await endOf(ticket.id)).toEqual(expired);
  const { expiresAt, finishedAt } = await workOn(replicas.b).ticket(ticket.id, "expiresAt finishedAt");
  expect([expiresAt, finishedAt >= expiresAt]).toEqual([ticket.expiresAt, true]);
});

test("it ends no running attempt, but stops any retry", async () => {
  const work = workOn(replicas.a);
  const queue = await queueWith(replicas.a, {}, inputs(6, "t", { ttlMs: 1500 }));
  const [done, retried, dead, released, backingOff] = await work.claim(queue, { limit: 5 });
  const [unclaimed] = await replicas.a.list(queue);
  await work.fail([{ lease: backingOff.lease, message: "no", retryInMs: hourMs }]);
  expect([await endOf(unclaimed.id), await endOf(backingOff.ticket.id)]).toEqual([expired, expired]);

  expect(await work.complete([{ lease: done.lease }])).toMatchObject([{ outcome: "OK" }]);
  expect(
    await work.fail([
      { lease: retried.lease, message: "no" },
      { lease: dead.lease, message: "no", retry: false },
    ]),
  ).toMatchObject([{ state: "CANCELLED" }, { state: "FAILED" }]);
  await work.release([released.lease]);
  expect(await work.claim(queue)).toEqual([]);
  expect([
    await endOf(retried.ticket.id),
    await endOf(released.ticket.id),
    await endOf(done.ticket.id),
  ]).toEqual([expired, expired, { state: "COMPLETED", cancelReason: null }]);
});

test("an expired holder does not stand in for a new ticket with its key", async () => {
  const queue = newQueue();
  const create = (rest: string) =>
    `createTicket(queue: "${queue}", input: { name: "t", key: "k", ${rest} }) { id duplicate }`;
  const { data } = await replicas.a.result(
    `mutation { old: ${create(`expiresAt: "${past}"`)} new: ${create("payload: 1")} }`,
  );
  expect([data.new.duplicate, await endOf(data.old.id)]).toEqual([false, expired]);
  expect(await replicas.b.drain(queue)).toMatchObject([{ id: data.new.id }]);
});

test("an expired ticket cannot be requeued, and the answer says why", async () => {
  const [client, queue] = [clientOf(replicas.a.url), newQueue()];
  const [{ id }, live] = await client.createTickets(
    [
      { name: "t", expiresAt: past },
      { name: "t", ttlMs: hourMs },
    ],
    { queue },
  );
  await endOf(id);
  await client.cancelTickets({ queue, where: { ids: [live.id] } });
  const skipped = [{ id, reason: "EXPIRED", state: "CANCELLED" }];
  expect(await client.requeueTickets({ queue, where: { ids: [id] } })).toMatchObject({ count: 0, skipped });
  expect(await client.requeueTickets({ queue, state: "CANCELLED" })).toMatchObject({
    count: 1,
    more: false,
    skipped,
  });
  expect(await cliAt(replicas.a.url).run("requeue", "-q", queue, id)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("it has expired"),
  });
});

test("a schedule's tickets get its time limit and time to live", async () => {
  const [client, queue] = [clientOf(replicas.a.url), newQueue()];
  const ticket = { name: "t", timeoutMs: 5000, ttlMs: 100 };
  await replicas.a.call(
    `mutation ($ticket: TicketTemplateInput!) { putSchedule(name: "often", queue: "${queue}", cron: "* * * * * *", ticket: $ticket) { name } }`,
    { ticket },
  );
  expect(await client.schedules()).toMatchObject([{ ticket }]);
  await expect
    .poll(() => replicas.b.list(queue, "CANCELLED", "timeoutMs cancelReason"))
    .toContainEqual({ timeoutMs: 5000, cancelReason: "EXPIRED" });
  await client.removeSchedule("often");
});

test.each([
  ["timeoutMs must be from 1", { timeoutMs: 0 }],
  ["ttlMs must be from 1", { ttlMs: -1 }],
  ["ttlMs and expiresAt cannot both be given", { ttlMs: 1, expiresAt: past }],
  ["ttlMs must be above delayMs", { ttlMs: 5, delayMs: 5 }],
  ["expiresAt must be after runAt", { expiresAt: "2999-01-01T00:00:00Z", runAt: "2999-01-02T00:00:00Z" }],
])("%s, and nothing is stored", async (message, input) => {
  const queue = newQueue();
  await expect(replicas.a.create(queue, [{ name: "good" }, { name: "bad", ...input }])).rejects.toThrow(
    `inputs[1].${message}`,
  );
  expect(await replicas.a.counts(queue)).toBeUndefined();
});

describeOnPostgres("from SQL", () => {
  test("a ticket takes a time limit and an expiry, and an expired holder does not stand in for it", async () => {
    const queue = newQueue();
    const run = await openTransaction(replicas.databaseUrl);
    const create = async (rest: string) =>
      (
        await run(`select ticketq.create_ticket(name => 't', queue => $1, key => 'k', ${rest}) as id`, [
          queue,
        ])
      )[0].id;
    const old = await create(`expires_at => '${past}'`);
    // No sweep can see the first ticket before this transaction commits.
    await run("set constraints all immediate");
    const id = await create("timeout_ms => 7, ttl_ms => 3600000");
    await run("commit");
    expect(await endOf(old)).toEqual(expired);
    const ticket = await workOn(replicas.b).ticket(id, "state timeoutMs createdAt expiresAt");
    expect([
      ticket.state,
      ticket.timeoutMs,
      Date.parse(ticket.expiresAt) - Date.parse(ticket.createdAt),
    ]).toEqual(["WAITING", 7, hourMs]);
  });
});
