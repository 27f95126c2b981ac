import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createServer, type ServerOptions } from "../../src/index.ts";
import { apiAt } from "../support/api.ts";
import { createFolder, describeOnPostgres, query } from "../support/databases.ts";
import { newDatabaseEnv } from "../support/replica-processes.ts";
import { everySecond, schedulesOn, yearly } from "../support/schedules.ts";
import { times } from "../support/tickets.ts";

async function start(databaseUrl: string, options: ServerOptions = {}) {
  const { url, close } = await createServer({ databaseUrl, port: 0, logLevel: "error", ...options });
  onTestFinished(close);
  return { ...apiAt(url), close, schedules: schedulesOn(apiAt(url)) };
}

describeOnPostgres("a schedule", () => {
  test("gives one ticket for each tick while three replicas run and one restarts", async () => {
    const { DATABASE_URL } = await newDatabaseEnv();
    const [a, b] = await times(3, () => start(DATABASE_URL));
    const firstTick = Date.parse((await b.schedules.put("q", everySecond)).nextRunAt);
    await expect.poll(() => a.list("q")).not.toEqual([]);
    await b.close();
    await start(DATABASE_URL);
    await expect.poll(async () => (await a.list("q")).length).toBeGreaterThanOrEqual(3);
    const { lastRunAt } = await a.schedules.put("q", yearly);
    expect(await a.list("q")).toHaveLength((Date.parse(lastRunAt) - firstTick) / 1000 + 1);
  });

  test("gives one ticket for all the ticks that passed while every replica was down", async () => {
    const { DATABASE_URL } = await newDatabaseEnv();
    const before = await start(DATABASE_URL);
    const { nextRunAt } = await before.schedules.put("q", yearly);
    await before.close();
    await query(DATABASE_URL, "update ticketq.schedules set next_run_at = '2001-01-01Z'");
    const [a] = await times(3, () => start(DATABASE_URL));
    await expect.poll(a.schedules.list).toMatchObject([{ nextRunAt }]);
    expect(await a.list("q")).toHaveLength(1);
  });

  test("in the YAML file is applied when its entry changes, and a mistake applies nothing", async () => {
    const { DATABASE_URL } = await newDatabaseEnv();
    const folder = await createFolder();
    onTestFinished(folder.drop);
    const config = join(folder.path, "ticketq.yaml");
    async function startWith(entries: string) {
      await writeFile(config, `schedules: { ${entries} }`);
      return (await start(DATABASE_URL, { config })).schedules;
    }
    const report = (cron: string) => `report: { cron: "${cron}", ticket: { name: r, payload: { a: 1 } } }`;

    const schedules = await startWith(report(yearly));
    expect(await schedules.list()).toMatchObject([
      { name: "report", queue: "default", timezone: "UTC", ticket: { priority: 0, payload: { a: 1 } } },
    ]);
    await schedules.remove("report");
    await expect(startWith(`${report("@monthly")}, z: { cron: soon, ticket: { name: z } }`)).rejects.toThrow(
      "schedules.z.cron",
    );
    await expect(startWith("z: { cron: '@daily', zone: UTC, ticket: { name: z } }")).rejects.toThrow(
      /schedules\.z.*zone/,
    );
    await startWith(report(yearly));
    expect(await schedules.list()).toEqual([]);
    await startWith(report("@monthly"));
    expect(await schedules.list()).toMatchObject([{ cron: "@monthly" }]);
  });
});
