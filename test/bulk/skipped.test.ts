import { expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { cliAt } from "../support/cli.ts";
import { clientOf } from "../support/clients.ts";
import { createIn, numbered } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();

test("each ticket that is named and not changed has its reason", async () => {
  const [client, queue] = [clientOf(replicas.a.url), newQueue()];
  const [taken, first, twin] = [
    ...(await createIn(replicas.a, queue, "FAILED", [
      { name: "x", key: "taken" },
      { name: "x", key: "twice" },
    ])),
    ...(await createIn(replicas.a, queue, "FAILED", [{ name: "x", key: "twice" }])),
  ] as [string, string, string];
  const { id: waiting } = await client.createTicket({ name: "x", key: "taken" }, { queue });
  const { id: elsewhere } = await client.createTicket({ name: "x" }, { queue: newQueue() });
  const ids = [taken, first, twin, waiting, elsewhere, first.toUpperCase()];
  expect(await client.requeueTickets({ queue, where: { ids } })).toEqual({
    count: 1,
    more: false,
    skippedCount: 4,
    skipped: [
      { id: taken, reason: "KEY_IN_USE", state: "FAILED" },
      { id: waiting, reason: "WRONG_STATE", state: "WAITING" },
      { id: elsewhere, reason: "NOT_FOUND", state: null },
      { id: twin, reason: "KEY_IN_USE", state: "FAILED" },
    ],
  });
  expect(
    (await client.reprioritizeTickets({ queue, priority: 0, where: { ids: [waiting] } })).skipped,
  ).toEqual([{ id: waiting, reason: "UNCHANGED", state: "WAITING" }]);
});

test("of those that a filter matches, the last call counts all that are left and lists a hundred", async () => {
  const [client, queue] = [clientOf(replicas.a.url), newQueue()];
  const keyed = numbered(150).map((input) => ({ ...input, key: input.name }));
  await createIn(replicas.a, queue, "FAILED", [...keyed, ...numbered(3)]);
  await client.createTickets(keyed, { queue });
  const requeue = () => client.requeueTickets({ queue, state: "FAILED", limit: 2 });
  expect(await requeue()).toMatchObject({ count: 2, more: true });
  expect(await requeue()).toMatchObject({
    count: 1,
    more: false,
    skippedCount: 150,
    skipped: Array(100).fill({
      id: expect.stringMatching(/^[0-9a-f-]{36}$/),
      reason: "KEY_IN_USE",
      state: "FAILED",
    }),
  });
  expect(await client.cancelTickets({ queue, state: "FAILED" })).toMatchObject({
    skippedCount: 150,
    skipped: Array(100).fill({ reason: "WRONG_STATE" }),
  });
});

test("the command says why a dead letter was not requeued, and exits with 1", async () => {
  const queue = newQueue();
  const [id] = await createIn(replicas.a, queue, "FAILED", [{ name: "x", key: "k" }]);
  await replicas.a.create(queue, [{ name: "x", key: "k" }]);
  for (const selection of [[id!], ["-s", "failed", "--all"]]) {
    expect(await cliAt(replicas.a.url).run("requeue", "-q", queue, ...selection)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`${id}: an unfinished ticket has its key.`),
    });
  }
});
