import { expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { workOn } from "../support/leases.ts";
import { pause, resume } from "../support/policies.ts";
import { createIn, numbered } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";

describeOnPostgres("a claim waiting on one replica", () => {
  const replicas = useReplicas();

  /** Readies a round, and gives the act on the other replica that puts a ticket in line. */
  type Cause = (queue: string) => Promise<() => Promise<unknown>>;
  const release =
    (delayMs: number): Cause =>
    async (queue) => {
      await replicas.b.create(queue, numbered(1));
      const [{ lease }] = await workOn(replicas.b).claim(queue);
      return () => workOn(replicas.b).release([lease], delayMs);
    };
  const requeue: Cause = async (queue) => {
    const ids = await createIn(replicas.b, queue, "DRAINED", numbered(1));
    return () => workOn(replicas.b).requeue(queue, { where: { ids } });
  };

  const resuming: Cause = async (queue) => {
    await replicas.b.create(queue, numbered(1));
    await pause(replicas.b, queue);
    return () => resume(replicas.b, queue);
  };

  test.each<[string, number, Cause]>([
    ["a create", 250, async (queue) => () => replicas.b.create(queue, numbered(1))],
    ["a release", 250, release(0)],
    ["a resume", 250, resuming],
    ["a requeue", 20, requeue],
    [
      "a create from SQL",
      20,
      async (queue) => () => replicas.sql("select ticketq.create_ticket('job', queue => $1)", [queue]),
    ],
    ["a delay ending", 250, release(5)],
  ])("is woken by %s without the fallback poll", async (_cause, rounds, ready) => {
    const queue = newQueue();
    for (let round = 0; round < rounds; round++) {
      const act = await ready(queue);
      const claiming = workOn(replicas.a).claim(queue, { waitMs: 5000 });
      await act();
      const acted = performance.now();
      expect(await claiming).toHaveLength(1);
      // Rounds follow each other at once, so after one poll the next is nearly a whole second away.
      expect(performance.now() - acted).toBeLessThan(700);
    }
  });
});
