import { randomUUID } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { names, newQueue } from "../support/api.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { eventsAfter, expectCountsToMatchLists, hourMs, numbered } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";
import { openTransaction } from "../support/sessions.ts";

const create = "select ticketq.create_ticket($2, queue => $1, key => $3) as id";

describeOnPostgres("create_ticket in a user's transaction", () => {
  const replicas = useReplicas();

  test("is rolled back with the transaction or a savepoint", async () => {
    const [queue, run] = [newQueue(), await openTransaction(replicas.databaseUrl)];
    await run(create, [queue, "undone", "k"]);
    await run("rollback");
    expect(await replicas.a.counts(queue)).toBeUndefined();
    await run("begin; savepoint s");
    await run(create, [queue, "undone", "k"]);
    await run("rollback to s");
    const [{ id }] = await run(create, [queue, "kept", "k"]);
    await run("commit");
    expect(await replicas.a.list(queue)).toEqual([{ id, name: "kept" }]);
  });

  test("blocks nobody while open, and a subscriber who resumes elsewhere gets both events once", async () => {
    const [queue, run] = [newQueue(), await openTransaction(replicas.databaseUrl)];
    const before = eventsAfter(replicas.a, queue, await replicas.a.cursor(queue), "cursor ticketId");
    const [slow] = await run(create, [queue, "slow", "k"]);
    const [quick] = await replicas.a.create(queue, [{ name: "quick", key: "k" }]);
    await expect.poll(() => before.values).toMatchObject([{ ticketId: quick.id }]);
    before.stop();
    await replicas.sql("select ticketq.lock_queue($1, exclusive => true)", [queue]);
    await replicas.b.drain(queue);
    await run("commit");
    const after = eventsAfter(replicas.b, queue, before.values[0].cursor);
    await expect
      .poll(() => after.values)
      .toEqual([
        { kind: "DRAINED", ticketId: quick.id },
        { kind: "CREATED", ticketId: slow.id },
      ]);
  });

  test("counts its delay from the commit", async () => {
    const [queue, run] = [newQueue(), await openTransaction(replicas.databaseUrl)];
    await run("select ticketq.create_ticket('slow', queue => $1, delay_ms => $2)", [queue, hourMs]);
    const [quick] = await replicas.a.create(queue, numbered(1), "createdAt");
    await run("commit");
    const [{ runAt }] = await replicas.a.list(queue, "SCHEDULED", "runAt");
    expect(Date.parse(runAt)).toBeGreaterThanOrEqual(Date.parse(quick.createdAt) + hourMs);
  });

  test("adds no second ticket when its key is taken before it commits", async () => {
    const queue = newQueue();
    const [same, other] = [
      await openTransaction(replicas.databaseUrl),
      await openTransaction(replicas.databaseUrl),
    ];
    await same(create, [queue, "job", "k"]);
    await other(create, [queue, "other", "k"]);
    const winner = await replicas.a.create(queue, [{ name: "job", key: "k" }]);
    await expect(same("commit")).rejects.toMatchObject({ code: "40001" });
    await expect(other("commit")).rejects.toMatchObject({ hint: "CONFLICT" });
    expect(await replicas.a.list(queue)).toEqual(winner);
  });

  test.each(["repeatable read", "serializable"])(
    "works under %s while the queue is busy",
    async (isolation) => {
      const queue = newQueue();
      await replicas.a.create(queue, numbered(1));
      const run = await openTransaction(replicas.databaseUrl, isolation);
      await run(create, [queue, "sql", "k"]);
      await replicas.a.create(queue, [{ name: "api" }]);
      await replicas.a.drain(queue, 1);
      await replicas.a.cursor(queue);
      await run("commit");
      expect(names(await replicas.b.list(queue))).toEqual(["sql", "api"]);
      await expectCountsToMatchLists(replicas.b, queue);
    },
  );

  test("is refused to a role that may only read", async () => {
    const role = `reader_${randomUUID().replaceAll("-", "")}`;
    await replicas.sql(`create role ${role} in role pg_read_all_data`);
    onTestFinished(async () => void (await replicas.sql(`drop role ${role}`)));
    for (const call of ["create_ticket('job')", "create_ticket_batch('[]')", "complete_ticket('lease')"])
      await expect(replicas.sql(`set role ${role}; select ticketq.${call}`)).rejects.toMatchObject({
        code: "42501",
      });
  });

  test("needs a grant on the function, which opens no table", async () => {
    const [queue, role] = [newQueue(), `app_${randomUUID().replaceAll("-", "")}`];
    await replicas.sql(`create role ${role}; grant usage on schema ticketq to ${role};
      grant execute on function ticketq.create_ticket, ticketq.create_ticket_batch, ticketq.complete_ticket to ${role}`);
    onTestFinished(async () => void (await replicas.sql(`drop owned by ${role}; drop role ${role}`)));
    const run = await openTransaction(replicas.databaseUrl);
    await run(`set role ${role}`);
    await run(create, [queue, "job", "k"]);
    await run("commit");
    expect(names(await replicas.a.list(queue))).toEqual(["job"]);
    for (const text of [
      "select from ticketq.ticket_details",
      `select ticketq.purge_tickets('${queue}', '{1}', '{WAITING}')`,
    ]) {
      await expect(run(text)).rejects.toMatchObject({ code: "42501" });
    }
  });
});
