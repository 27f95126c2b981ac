import { expect, test } from "vitest";
import { names } from "../support/api.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { workOn } from "../support/leases.ts";
import { claimed, grouped, queueWith } from "../support/policies.ts";
import { useReplicas } from "../support/servers.ts";
import { openTransaction } from "../support/sessions.ts";

describeOnPostgres("a ticket that is created from SQL", () => {
  const replicas = useReplicas();
  const create = "select ticketq.create_ticket(queue => $1, name => $2, group_name => left($2, 1))";

  test.each(["read committed", "repeatable read", "serializable"])(
    "takes its turn and keeps the strict order, under %s",
    async (isolation) => {
      const queue = await queueWith(
        replicas.a,
        { ordering: "FAIR", strictGroups: true },
        grouped("a1 a2 a3"),
      );
      const run = await openTransaction(replicas.databaseUrl, isolation);
      for (const name of ["b1", "b2", "a4"]) await run(create, [queue, name]);
      expect(names(await replicas.b.drain(queue, 1))).toEqual(["a1"]);
      await run("commit");
      expect(claimed(await workOn(replicas.b).claim(queue, { limit: 9 }))).toEqual(["a2", "b1"]);
    },
  );

  test.each([
    ["read committed", "QUEUE_FULL"],
    ["repeatable read", "BAD_USER_INPUT"],
  ])("cannot overfill its group, under %s", async (isolation, hint) => {
    const queue = await queueWith(replicas.a, { groupMaxSize: 1 }, grouped("a1"));
    const run = await openTransaction(replicas.databaseUrl, isolation);
    await run(create, [queue, "a2"]);
    await expect(run("commit")).rejects.toMatchObject({ code: "TQ000", hint });
  });
});
