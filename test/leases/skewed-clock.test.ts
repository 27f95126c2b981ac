import { expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { workOn } from "../support/leases.ts";
import { spawnReplica } from "../support/processes.ts";
import { schedulesOn } from "../support/schedules.ts";
import { useReplicas } from "../support/servers.ts";

const skewDate = (ms: number) => `
  const Real = Date;
  globalThis.Date = class extends Real {
    constructor(...given) { super(...(given.length ? given : [Real.now() + ${ms}])); }
    static now() { return Real.now() + ${ms}; }
  };`;

describeOnPostgres("a replica with a wrong clock", () => {
  const replicas = useReplicas();

  test.each([600_000, -600_000])("moves no delay, lease or schedule when it is %i ms off", async (skewMs) => {
    const skewed = await spawnReplica({
      DATABASE_URL: replicas.databaseUrl,
      NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(skewDate(skewMs))}`,
    });
    const [queue, work] = [newQueue(), workOn(skewed)];
    const expectInAMinute = (instant: string) =>
      expect(Math.abs(Date.parse(instant) - Date.now() - 60_000)).toBeLessThan(20_000);

    const inputs = [
      { name: "later", runAt: new Date(Date.now() + 60_000) },
      { name: "delayed", delayMs: 60_000 },
      { name: "soon", delayMs: 20 },
    ];
    const [later, delayed] = await skewed.create(queue, inputs, "state runAt");
    expect(later.state).toBe("SCHEDULED");
    expectInAMinute(delayed.runAt);
    const [{ lease, expiresAt }] = await work.claim(queue, { waitMs: 5000, leaseMs: 60_000 });
    expectInAMinute(expiresAt);
    expectInAMinute((await work.extend([{ lease }]))[0].expiresAt);
    expect(await skewed.counts(queue)).toMatchObject({ scheduled: 2, claimed: 1 });

    const { nextRunAt } = await schedulesOn(skewed).put(newQueue(), "* * * * *");
    expect(Math.abs(Date.parse(nextRunAt) - Date.now() - 30_000)).toBeLessThan(45_000);
  });
});
