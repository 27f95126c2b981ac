import { expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { workOn } from "../support/leases.ts";
import { createIn, expectCountsToMatchLists, numbered, oneInEachState, states } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();

function changes() {
  const { cancel, requeue, purge, reprioritize } = workOn(replicas.b);
  return {
    cancel,
    requeue,
    purge,
    reprioritize: (queue: string, selection: object) => reprioritize(queue, 5, selection),
  };
}
const [unfinished, finished] = [states.slice(0, 3), states.slice(3)];

test.each([
  ["cancel", unfinished, () => ({ state: "CANCELLED", priority: 0 })],
  ["reprioritize", unfinished, (state: string) => ({ state, priority: 5 })],
  ["requeue", finished, () => ({ state: "WAITING", priority: 0 })],
  ["purge", states, () => null],
] as const)("%s changes %j and nothing else, once", async (change, appliesTo, after) => {
  const queue = newQueue();
  const ids = await oneInEachState(replicas.a, queue);
  const selection = { where: { ids: Object.values(ids) } };
  expect(await changes()[change](newQueue(), selection)).toEqual({ count: 0, more: false });
  expect(await changes()[change](queue, selection)).toEqual({ count: appliesTo.length, more: false });
  expect(await changes()[change](queue, selection)).toEqual({ count: 0, more: false });
  for (const state of states) {
    expect(await workOn(replicas.a).ticket(ids[state], "state priority")).toEqual(
      appliesTo.includes(state) ? after(state) : { state, priority: 0 },
    );
  }
  await expectCountsToMatchLists(replicas.a, queue);
});

test.each([
  ["cancel", "WAITING"],
  ["reprioritize", "WAITING"],
  ["requeue", "FAILED"],
  ["purge", "SCHEDULED"],
] as const)("%s works through one group's share, a limit at a time", async (change, state) => {
  const queue = newQueue();
  await createIn(replicas.a, queue, state, [...numbered(3, { group: "y" }), ...numbered(4, { group: "x" })]);
  const selection = { state, where: { group: "x" }, limit: 2 };
  expect(await changes()[change](queue, selection)).toEqual({ count: 2, more: true });
  expect(await changes()[change](queue, selection)).toEqual({ count: 2, more: false });
  for (const bad of [{ where: { group: "y" } }, { state, limit: 0 }, { where: { ids: ["nonsense"] } }]) {
    await expect(changes()[change](queue, bad)).rejects.toMatchObject({ code: "BAD_USER_INPUT" });
  }
});

test("a requeue leaves out tickets whose key is in use, and still comes to an end", async () => {
  const queue = newQueue();
  for (const key of ["twice", "twice", "taken"])
    await createIn(replicas.a, queue, "FAILED", [{ name: key, key }]);
  await replicas.a.create(queue, [{ name: "holder", key: "taken" }]);
  expect(await changes().requeue(queue, { state: "FAILED", limit: 2 })).toEqual({ count: 1, more: false });
  expect(await replicas.a.list(queue, "WAITING", "name attempt")).toEqual([
    { name: "twice", attempt: 0 },
    { name: "holder", attempt: 0 },
  ]);
});
