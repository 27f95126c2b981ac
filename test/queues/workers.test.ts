import { expect, test } from "vitest";
import { clientOf } from "../support/clients.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { workOn } from "../support/leases.ts";
import { queueWith } from "../support/policies.ts";
import { useReplicas } from "../support/servers.ts";
import { inputs } from "../support/tickets.ts";

const replicas = useReplicas();

test("named workers show on any replica, whether they hold tickets or wait for some", async () => {
  const [queue, client] = [await queueWith(replicas.a, {}, inputs(3)), clientOf(replicas.b.url)];
  await workOn(replicas.a).claim(queue, { limit: 2, worker: "busy" });
  await workOn(replicas.a).claim(queue);
  clientOf(replicas.a.url).work(queue, () => {}, { worker: "idle" });

  await expect
    .poll(() => client.workers(queue))
    .toMatchObject([
      { name: "busy", claimed: 2 },
      { name: "idle", claimed: 0 },
    ]);
  expect(await client.workers("none")).toBeNull();
});

describeOnPostgres("after a minute", () => {
  test("a worker is forgotten, unless it holds a ticket", async () => {
    const [queue, client] = [await queueWith(replicas.a, {}, inputs(1)), clientOf(replicas.a.url)];
    for (const worker of ["holding", "gone"]) await client.claimTickets({ queue, worker });
    expect(await client.workers(queue)).toHaveLength(2);
    await replicas.sql(
      "update ticketq.workers set last_seen_at = now() - interval '61 seconds' where queue = $1",
      [queue],
    );

    expect(await client.workers(queue)).toMatchObject([{ name: "holding" }]);
    await expect
      .poll(() => replicas.sql("select from ticketq.workers where queue = $1", [queue]))
      .toEqual([]);
  });
});
