import { expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { workOn } from "../support/leases.ts";
import { createIn, expectCountsToMatchLists, numbered } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";
import { openTransaction, untilBlocked } from "../support/sessions.ts";

describeOnPostgres("a ticket that moves", () => {
  const replicas = useReplicas();

  test.each([
    ["cancel", { state: "CANCELLED" }],
    ["purge", null],
  ] as const)("is found by a %s that waited for its claim to commit", async (change, after) => {
    const [queue, b] = [newQueue(), workOn(replicas.b)];
    const ids = await createIn(replicas.a, queue, "WAITING", numbered(1));
    const run = await openTransaction(replicas.databaseUrl);
    await run("select ticketq.claim_tickets($1, '{1}', 1000, null, null, '{1}', null, null)", [queue]);
    const changing = b[change](queue, { where: { ids } });
    await untilBlocked(replicas.databaseUrl);
    await run("commit");
    expect(await changing).toEqual({ count: 1, more: false });
    expect(await b.ticket(ids[0])).toEqual(after);
  });

  test("is never missed by a read, a reprioritisation or a cancel, and the counts stay exact", async () => {
    const [queue, a, b] = [newQueue(), workOn(replicas.a), workOn(replicas.b)];
    const ids = await createIn(replicas.a, queue, "WAITING", numbered(40));
    let cancelling = true;
    const churn = Promise.all(
      [a, b, a].map(async (work) => {
        while (cancelling)
          await work.release((await work.claim(queue, { limit: 10 })).map(({ lease }) => lease));
      }),
    );
    try {
      for (const id of ids) {
        expect(await b.ticket(id)).not.toBeNull();
        expect(await b.reprioritize(queue, -1, { where: { ids: [id] } })).toMatchObject({ count: 1 });
        expect(await b.cancel(queue, { where: { ids: [id] } })).toMatchObject({ count: 1 });
      }
    } finally {
      cancelling = false;
      await churn;
    }
    await expectCountsToMatchLists(replicas.a, queue);
  });

  test("survives retention when a requeue got to it first", async () => {
    const queue = newQueue();
    const [id] = await createIn(replicas.a, queue, "COMPLETED", numbered(2));
    const run = await openTransaction(replicas.databaseUrl);
    await run(
      "select ticketq.requeue_tickets(queue, array[insertion_id], '{COMPLETED}') from ticketq.ticket_details where id = $1",
      [id],
    );
    await replicas.sql("update ticketq.queues set retention_seconds = 0 where name = $1", [queue]);
    await expect.poll(() => replicas.b.counts(queue)).toMatchObject({ completed: 1 });
    await run("commit");
    expect(await workOn(replicas.b).claim(queue)).toMatchObject([{ ticket: { id, name: "t0" } }]);
    await expectCountsToMatchLists(replicas.a, queue);
  });

  test("is left alone by a requeue that its deletion got ahead of", async () => {
    const queue = newQueue();
    const ids = await createIn(replicas.a, queue, "COMPLETED", numbered(1));
    const run = await openTransaction(replicas.databaseUrl);
    await run("update ticketq.queues set retention_seconds = -60 where name = $1", [queue]);
    await run("select ticketq.prune($1, '{COMPLETED}', 86400, 100)", [queue]);
    const requeuing = workOn(replicas.b).requeue(queue, { where: { ids } });
    await untilBlocked(replicas.databaseUrl);
    await run("commit");
    expect(await requeuing).toEqual({ count: 0, more: false });
    await expectCountsToMatchLists(replicas.a, queue);
  });
});
