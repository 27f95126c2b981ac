import { expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { pause, queueWith } from "../support/policies.ts";
import { useReplicas } from "../support/servers.ts";
import { openTransaction, untilBlocked } from "../support/sessions.ts";
import { times } from "../support/tickets.ts";

describeOnPostgres("a queue that stays held", () => {
  const replicas = useReplicas();

  test("by a user's transaction delays no other queue's due tickets", async () => {
    const [held, other] = [await queueWith(replicas.a, { groupConcurrency: 1 }), newQueue()];
    await replicas.a.create(held, [{ name: "due", delayMs: 300 }]);
    const run = await openTransaction(replicas.databaseUrl);
    await run("set constraints all immediate");
    await run("select ticketq.create_ticket('x', queue => $1)", [held]);
    await replicas.a.create(other, [{ name: "later", delayMs: 1000 }]);
    await expect.poll(() => replicas.a.counts(other)).toMatchObject({ waiting: 1 });
    await run("commit");
    await expect.poll(() => replicas.a.counts(held)).toMatchObject({ waiting: 2 });
  });

  test("lets no crowd of pauses take every connection", async () => {
    const held = await queueWith(replicas.a, {});
    const run = await openTransaction(replicas.databaseUrl);
    await run("select ticketq.lock_queue($1)", [held]);
    const pauses = times(30, () => pause(replicas.a, held));
    await untilBlocked(replicas.databaseUrl);
    for (let n = 0; n < 10; n++) await replicas.a.create(newQueue(), [{ name: "x" }]);
    await run("commit");
    expect(await pauses).toEqual(Array(30).fill({ paused: true }));
  });
});
