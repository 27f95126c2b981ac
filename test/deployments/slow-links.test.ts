import { expect, test } from "vitest";
import { clientOf } from "../support/clients.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { spawnReplica } from "../support/processes.ts";
import { startProxy, throttle } from "../support/proxy.ts";
import { newDatabaseEnv } from "../support/replica-processes.ts";
import { inputs } from "../support/tickets.ts";

const megabytes = (count: number) => inputs(count, "t", { payload: "x".repeat(1e6) });

describeOnPostgres("a slow link", () => {
  test("to Postgres is not taken for a dead one", async () => {
    const proxy = await startProxy((await newDatabaseEnv()).DATABASE_URL, throttle(2e6));
    const replica = await spawnReplica({ DATABASE_URL: proxy.url });
    await replica.create("q", megabytes(8));
    expect(await replica.drain("q", 100)).toHaveLength(8);
  });

  test("to a replica is not taken for a dead one", async () => {
    const proxy = await startProxy((await spawnReplica(await newDatabaseEnv())).url, throttle(2e6));
    const client = clientOf(proxy.url, { heartbeatMs: 400, timeoutMs: 15_000 });
    await client.createTickets(megabytes(4));
    expect(await client.drainTickets()).toHaveLength(4);
  });

  test("gets the whole of an answer from a replica that is stopping", async () => {
    const replica = await spawnReplica(await newDatabaseEnv());
    await replica.create("default", megabytes(15));
    const response = await fetch((await startProxy(replica.url, throttle(3e6))).url, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ query: "mutation { drainTickets { payload } }" }),
    });
    replica.child.kill("SIGTERM");
    expect((await response.json()).data.drainTickets).toHaveLength(15);
    expect(await replica.exited).toMatchObject({ code: 0 });
  });
});
