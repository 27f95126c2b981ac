import { expect, onTestFinished, test } from "vitest";
import type { Data } from "../support/api.ts";
import { postgresBindir, startPostgres } from "../support/postgres-cluster.ts";
import { spawnReplica } from "../support/processes.ts";

test.skipIf(!postgresBindir())(
  "a promoted synchronous standby has all that was acknowledged, and cursors go on [needs Postgres]",
  async () => {
    const postgres = await startPostgres();
    onTestFinished(postgres.stop);
    const [a, b] = await Promise.all([1, 2].map(() => spawnReplica({ DATABASE_URL: postgres.url })));
    const standbys = async () => (await a!.call("{ cluster { synchronousStandbys } }")).synchronousStandbys;
    expect(await standbys()).toBe(0);
    const failOver = await postgres.addStandby();
    await expect.poll(standbys).toBe(1);

    const follow = (after: string) =>
      b!.socket().subscribe(`subscription { ticketEvents(after: "${after}") { cursor ticketId } }`);
    const events = follow(await b!.cursor("default"));
    const acknowledged: string[] = [];
    const codes = new Set<string>();
    let producing = true;
    const producers = [a!, b!, a!, b!].map(async (replica) => {
      for (let n = 0; producing && n < 100_000; n++) {
        await replica.create("default", [{ name: "t" }]).then(
          ([{ id }]) => acknowledged.push(id),
          ({ code }) => codes.add(code),
        );
      }
    });
    await expect.poll(() => events.values.length).toBeGreaterThan(200);
    const resumeAt = events.values.length - 1;
    await failOver();
    const before = acknowledged.length;
    await expect.poll(() => acknowledged.length).toBeGreaterThan(before + 200);
    producing = false;
    await Promise.all(producers);

    const ids = (values: Data[]) => values.map(({ ticketId }) => ticketId);
    const { waiting } = await a!.counts("default");
    await expect.poll(() => new Set(ids(events.values)).size).toBe(waiting);
    expect(events.values).toHaveLength(waiting);
    const heard = new Set(ids(events.values));
    expect(acknowledged.filter((id) => !heard.has(id))).toEqual([]);
    expect([...codes]).toEqual(["UNAVAILABLE"]);
    const resumed = follow(events.values[resumeAt].cursor);
    await expect.poll(() => ids(resumed.values)).toEqual(ids(events.values.slice(resumeAt + 1)));
  },
);
