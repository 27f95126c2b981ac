import { expect, test } from "vitest";
import { parseLease } from "../../src/model/lease.ts";
import { insertionIdOf } from "../../src/model/ticket-id.ts";
import { newQueue } from "../support/api.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { queueWith } from "../support/policies.ts";
import { idsOf, numbered } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";
import { openTransaction, untilBlocked } from "../support/sessions.ts";
import { times } from "../support/tickets.ts";
import { flowsOn } from "../support/workflows.ts";

// Each side of a race is a call of a database function, which a transaction holds open while the other side runs.

function leaseArguments(text: string): string {
  const { queue, insertionId, nonce } = parseLease("", text);
  return `'${queue}', '{${insertionId}}', array[x'${nonce}'::bigint]`;
}

const completing = (lease: string) => `select ticketq.complete_tickets(${leaseArguments(lease)}, null)`;
const suspending = (lease: string, wait: string) =>
  `select ticketq.suspend_tickets(${leaseArguments(lease)}, ${wait}, null)`;
const cancelling = (queue: string, id: string) =>
  `select ticketq.cancel_tickets('${queue}', '{${insertionIdOf(id)}}', '{CLAIMED}')`;

function linking(queue: string, { dependsOn, parent }: { dependsOn?: string; parent?: string }): string {
  const edges = dependsOn
    ? [{ input: 1, list_index: 0, dependency_uuid: dependsOn, dependency_id: insertionIdOf(dependsOn) }]
    : [];
  const lease = parent && parseLease("", parent);
  return `select ticketq.create_linked_tickets('${queue}', '{32768}', '{new}', null, null, null, null, null, '${JSON.stringify(edges)}', null, null, null,
    ${lease ? `'${lease.queue}', ${lease.insertionId}, x'${lease.nonce}'::bigint, 's'` : "null, null, null, null"})`;
}

describeOnPostgres("races", () => {
  const replicas = useReplicas();
  const both = () => [flowsOn(replicas.a), flowsOn(replicas.b)];

  /** Runs a statement, lets the other side start and wait for its locks, and then commits. */
  async function race<T>(statement: string, other: () => Promise<T>): Promise<T> {
    const run = await openTransaction(replicas.databaseUrl);
    await run(statement);
    const answer = other();
    answer.catch(() => {});
    await untilBlocked(replicas.databaseUrl);
    await run("commit");
    return answer;
  }

  /** A claimed ticket, and another queue. Both have had workflows, so no call takes their locks exclusively. */
  async function scene(input: object = {}) {
    const [a] = both();
    const [parent, other] = [await a.parent(input), newQueue()];
    await a.children(parent.lease, "first", other, []);
    return { ...parent, other };
  }

  const waitingIn = (queue: string, count: number) =>
    expect.poll(async () => (await replicas.a.counts(queue)).waiting).toBe(count);

  test("an edge is added while its dependency finishes, in either order", async () => {
    const [a] = both();
    const first = await scene();
    await race(completing(first.lease), () => a.add(first.other, { dependsOn: [first.id] }));
    await waitingIn(first.other, 1);

    const second = await scene();
    await race(linking(second.other, { dependsOn: second.id }), () => a.complete([{ lease: second.lease }]));
    await waitingIn(second.other, 1);
  });

  test("the first edge of a queue is added while its dependency finishes", async () => {
    const [a] = both();
    const [{ id, lease }, other] = [await a.parent(), newQueue()];
    await race(completing(lease), () => a.add(other, { dependsOn: [id] }));
    await waitingIn(other, 1);
  });

  test.each(["the same queue", "another queue"])(
    "the last two dependencies of a ticket in %s finish at once",
    async (where) => {
      const [a] = both();
      const queue = newQueue();
      const dependsOn = idsOf(await replicas.a.create(queue, numbered(2)));
      const id = await a.add(where === "the same queue" ? queue : newQueue(), { dependsOn });
      const runs = [await openTransaction(replicas.databaseUrl), await openTransaction(replicas.databaseUrl)];
      for (const [n, { lease }] of (await a.claim(queue, { limit: 2 })).entries())
        await runs[n](completing(lease));
      for (const run of runs.reverse()) await run("commit");
      await a.reaches(id, "WAITING");
    },
  );

  test("a signal arrives while the ticket suspends, in either order", async () => {
    const [a] = both();
    const first = await scene();
    expect(await race(suspending(first.lease, "null, '{go}'"), () => a.signal(first.id, "go"))).toEqual({
      state: "WAITING",
    });

    const { queue, id, lease } = await scene();
    const signalling = `select ticketq.signal_ticket('${queue}', ${insertionIdOf(id)}, 'go', null)`;
    expect(await race(signalling, () => a.suspend([{ lease, forSignal: "go" }]))).toEqual([
      { outcome: "OK", state: "WAITING" },
    ]);
  });

  test("the last child finishes while the ticket suspends, in either order", async () => {
    const [a] = both();
    const first = await scene();
    await a.children(first.lease, "s", first.other, numbered(1));
    await race(suspending(first.lease, "'{true}', null"), () => a.finishNext(first.other));
    await a.reaches(first.id, "WAITING");

    const second = await scene();
    await a.children(second.lease, "s", second.other, numbered(1));
    const run = await openTransaction(replicas.databaseUrl);
    await run(completing(await a.take(second.other)));
    expect(await a.suspend([{ lease: second.lease, forChildren: true }])).toMatchObject([
      { state: "BLOCKED" },
    ]);
    await run("commit");
    await a.reaches(second.id, "WAITING");
  });

  test("a cancel meets a new child, in either order", async () => {
    const [a] = both();
    const first = await scene();
    await expect(
      race(cancelling(first.queue, first.id), () => a.children(first.lease, "s", first.other, numbered(1))),
    ).rejects.toThrow("parent.lease is no longer current");

    const second = await scene();
    await race(linking(second.other, { parent: second.lease }), () => a.cancelOne(second.id));
    expect(await replicas.a.counts(second.other)).toMatchObject({ waiting: 0, cancelled: 1 });
  });

  test("two calls each add half of a cycle", async () => {
    const [a] = both();
    const [first, second] = [await scene(), await scene()];
    const afterFirst = await a.add(first.other, { dependsOn: [first.id] });
    const afterSecond = await a.add(second.other, { dependsOn: [second.id] });
    const closing = () =>
      a.children(second.lease, "s", second.other, [{ name: "x", dependsOn: [afterFirst] }]);
    await expect(
      race(linking(first.other, { parent: first.lease, dependsOn: afterSecond }), closing),
    ).rejects.toThrow("is an ancestor");
  });

  test("a stale worker saves a step while its ticket is taken back", async () => {
    const [a] = both();
    const { id, lease } = await scene();
    const releasing = `select ticketq.release_tickets(${leaseArguments(lease)}, '{0}')`;
    expect(await race(releasing, () => a.save([{ lease, name: "stale" }]))).toMatchObject([
      { outcome: "LEASE_LOST" },
    ]);
    expect(await a.ticket(id, "steps { name }")).toEqual({ steps: [{ name: "first" }] });
  });

  test("a REPLACE meets the claim of its holder, and then waits through its suspension", async () => {
    const [a] = both();
    const { queue, id, lease } = await scene({ key: "k" });
    await a.suspend([{ lease }]);
    const claiming = `select ticketq.claim_tickets('${queue}', '{1}', 1000000, null, null, '{1}', null, null)`;
    const successor = await race(claiming, () => a.add(queue, { key: "k", onDuplicate: "REPLACE" }));
    await a.suspend([{ lease: `${"1".padStart(16, "0")}.${insertionIdOf(id)}.${queue}`, forSignal: "go" }]);
    expect(await a.states(id, successor)).toEqual(["BLOCKED", "BLOCKED"]);
    await a.cancelOne(id);
    expect(await a.states(successor)).toEqual(["WAITING"]);
  });

  /** Completes tickets in small batches, on both replicas at once, until this many are done. */
  async function workOff(queues: string[], total: number, limit: number): Promise<void> {
    let done = 0;
    await times(8, async (n) => {
      const flows = both()[n % 2];
      while (done < total) {
        const claims = await flows.claim(queues[(n >> 1) % queues.length], { limit, waitMs: 100 });
        await flows.complete(claims.map(({ lease }) => ({ lease })));
        done += claims.length;
      }
    });
  }

  test.each([{}, { ordering: "FAIR", maxSize: 10_000 }])(
    "flows cross two queues with %j in opposite directions",
    async (settings) => {
      const queues = [await queueWith(replicas.a, settings), await queueWith(replicas.a, settings)];
      const building = times(8, async (n) => {
        let dependsOn: string[] = [];
        for (let link = 0; link < 20; link++)
          dependsOn = [
            await both()[n % 2].add(queues[(n + link) % 2], { dependsOn, priority: -link }),
            ...dependsOn.slice(0, 1),
          ];
      });
      await Promise.all([building, workOff(queues, 160, 3)]);
      for (const queue of queues) expect((await replicas.a.counts(queue)).completed).toBe(80);
    },
  );

  test.each(["queue", "other"] as const)("10,000 children finish on one parent, in its %s", async (where) => {
    const [a] = both();
    const parent = await scene();
    await a.children(parent.lease, "s", parent[where], numbered(10_000));
    await a.suspend([{ lease: parent.lease, forChildren: true }]);
    const last = await a.take(parent[where]);
    await workOff([parent[where]], 9999, 25);
    expect(await a.states(parent.id)).toEqual(["BLOCKED"]);

    await a.complete([{ lease: last }]);
    await a.reaches(parent.id, "WAITING");
    expect(await a.ticket(parent.id, "childCounts { waiting claimed completed }")).toEqual({
      childCounts: { waiting: 0, claimed: 0, completed: 10_000 },
    });
  });
});
