import { expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { queueWith, remove } from "../support/policies.ts";
import { hourMs, idsOf, numbered } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";
import { flowsOn } from "../support/workflows.ts";

const replicas = useReplicas();
const shortLived = () => queueWith(replicas.a, { retentionSeconds: 0 });

/** Resolves once the queue has been pruned after this call. */
async function pruned(queue: string): Promise<void> {
  const flows = flowsOn(replicas.a);
  const id = await flows.add(queue, { delayMs: hourMs });
  await flows.cancelOne(id);
  await flows.reaches(id, null);
}

test("a result is kept, and so is its queue, while a dependent or its parent is unfinished", async () => {
  const flows = flowsOn(replicas.a);
  const queue = await shortLived();
  const dependency = await flows.add(queue);
  const dependent = await flows.add(newQueue(), { dependsOn: [dependency] });
  const parent = await flows.parent();
  const [child] = idsOf(await flows.children(parent.lease, "s", queue, numbered(1)));
  await replicas.a.drain(queue);

  await pruned(queue);
  expect(await flows.states(dependency, child)).toEqual(["DRAINED", "DRAINED"]);
  await expect(remove(replicas.a, queue)).rejects.toMatchObject({ code: "CONFLICT" });

  await flows.cancelOne(dependent);
  await flows.reaches(dependency, null);
  await flows.fail([{ lease: parent.lease, message: "no", retry: false }]);
  await pruned(queue);
  expect(await flows.states(child)).toEqual(["DRAINED"]);
  await flows.purgeOne(parent.id);
  await flows.reaches(child, null);
  expect(await remove(replicas.a, queue)).toBe(true);
});

test("what a dead letter cancelled is kept, with all that is needed to revive it", async () => {
  const flows = flowsOn(replicas.a);
  const [queue, other] = [await shortLived(), newQueue()];
  const [dead, done] = [await flows.add(other), await flows.add(queue)];
  const second = await flows.add(queue, { dependsOn: [dead] });
  const third = await flows.add(queue, { dependsOn: [second, done] });
  await flows.finishNext(queue, "result");
  await flows.failNext(other);
  await flows.reaches(third, "CANCELLED DEPENDENCY");
  await pruned(queue);
  await expect(remove(replicas.a, queue)).rejects.toMatchObject({ code: "CONFLICT" });

  await flows.requeueOne(dead);
  await flows.finishNext(other);
  await flows.finishNext(queue, "second");
  await pruned(queue);
  expect(await flows.ticket(third, "state dependencies { nodes { result } }")).toEqual({
    state: "WAITING",
    dependencies: { nodes: [{ result: "second" }, { result: "result" }] },
  });
});

test("more kept tickets than one batch do not hold up the pruning of later ones", async () => {
  const flows = flowsOn(replicas.a);
  const queue = await shortLived();
  await flows.children((await flows.parent()).lease, "s", queue, numbered(5100));
  await replicas.a.drain(queue, 10_000);
  await pruned(queue);
  expect((await replicas.a.counts(queue)).drained).toBe(5100);
});

describeOnPostgres("a finished workflow", () => {
  const own = useReplicas();

  test("leaves no row behind", async () => {
    const flows = flowsOn(own.a);
    const queue = await queueWith(own.a, { retentionSeconds: 0 });
    const id = await flows.add(queue);
    const lease = await flows.take(queue);
    await flows.signal(id, "go");
    await flows.children(lease, "s", queue, [{ name: "a" }, { name: "b", dependsOnInputs: [0] }]);
    await flows.suspend([{ lease, forChildren: true }]);
    for (const _ of ["a", "b", "parent"]) await flows.finishNext(queue);

    const tables = ["tickets", "dependencies", "children", "child_counts", "steps", "workflow_changes"];
    await expect
      .poll(() => own.sql(tables.map((table) => `select '${table}' from ticketq.${table}`).join(" union ")))
      .toEqual([]);
  });
});

test("a purge of all completed tickets leaves those that a workflow needs, and says so", async () => {
  const flows = flowsOn(replicas.a);
  const queue = newQueue();
  const [dependency] = [await flows.add(queue), await flows.add(queue)];
  await flows.add(newQueue(), { dependsOn: [dependency] });
  await flows.children((await flows.parent()).lease, "s", queue, numbered(1));
  await replicas.a.drain(queue);

  expect(
    await replicas.a.call(
      `mutation { purgeTickets(queue: "${queue}", state: DRAINED) { count skipped { reason } } }`,
    ),
  ).toEqual({
    count: 1,
    skipped: [{ reason: "STILL_NEEDED" }, { reason: "STILL_NEEDED" }],
  });
  expect(await flows.purgeOne(dependency)).toMatchObject({ count: 1 });
});
