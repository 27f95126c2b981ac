import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createServer } from "../../src/index.ts";
import { names, newQueue } from "../support/api.ts";
import { createFolder, describeOnPostgres } from "../support/databases.ts";
import { configure, configureGroup, readGroup, readQueue } from "../support/policies.ts";
import { runCommand, spawnReplica } from "../support/processes.ts";
import { schedulesOn, yearly } from "../support/schedules.ts";
import { useReplicas } from "../support/servers.ts";

describeOnPostgres("the configuration file", () => {
  const replicas = useReplicas();

  async function fileOf(text: string): Promise<string> {
    const { path, drop } = await createFolder();
    onTestFinished(drop);
    await writeFile(join(path, "ticketq.yaml"), text);
    return join(path, "ticketq.yaml");
  }

  async function restart(config: string): Promise<void> {
    const server = await createServer({
      port: 0,
      logLevel: "error",
      databaseUrl: replicas.databaseUrl,
      config,
    });
    await server.close();
  }

  test("the sample applies", async () => {
    await restart("examples/ticketq.yaml");
    expect(names((await readQueue(replicas.a, "support", "bands { name }")).bands)).toEqual([
      "gold",
      "silver",
      "bronze",
    ]);
    expect(await replicas.b.call("{ schedules { name } }")).toEqual([{ name: "daily-digest" }]);
  });

  test("an edit for one group applies to it alone, and a group that is taken out goes back to the defaults", async () => {
    const read = (group: string) => readGroup(replicas.a, "tenants", group, "weight concurrency");
    await restart(
      await fileOf(
        "queues: { tenants: { groups: { a.com: { weight: 5, concurrency: 3 }, 42: { weight: 3 }, __proto__: { weight: 2 } } } }",
      ),
    );
    expect(await read("__proto__")).toEqual({ weight: 2, concurrency: null });
    await configureGroup(replicas.b, "tenants", "42", { weight: 4 });
    await restart(
      await fileOf(
        "queues: { tenants: { strictGroups: true, groups: { a.com: { weight: 6 }, 42: { weight: 3 } } } }",
      ),
    );
    expect(await Promise.all(["a.com", "42", "__proto__"].map(read))).toEqual(
      [6, 4, 1].map((weight) => ({ weight, concurrency: 1 })),
    );
  });

  test.each([
    ["groups: { a.com: { wieght: 5 } }", "queues.bad.groups.a.com.wieght is not a known key"],
    ["groups: [a]", "queues.bad.groups must be a map"],
    ["groups: { a: 5 }", "queues.bad.groups.a must be a map"],
    [
      "strictGroups: true, groups: { a: { concurrency: 2 } }",
      'queues.bad.strictGroups contradicts the concurrency of group "a"',
    ],
  ])("%s stops the start", async (entry, message) => {
    await expect(restart(await fileOf(`queues: { bad: { ${entry} } }`))).rejects.toThrow(message);
    expect(await readQueue(replicas.a, "bad", "name")).toBeNull();
  });

  test("a restart undoes no change made through the API, and an edit applies", async () => {
    const settings = async () => (await configure(replicas.a, "kept", {})).settings;
    await restart(await fileOf("queues: { kept: { maxSize: 5, ordering: FIFO } }"));
    await configure(replicas.b, "kept", { maxSize: 6, leaseMs: 7 });
    await restart(await fileOf("# reworded\nqueues: { kept: { ordering: FIFO, maxSize: 5 } }"));
    expect(await settings()).toEqual({ ordering: "FIFO", maxSize: 6, leaseMs: 7 });
    await restart(await fileOf("queues: { kept: { maxSize: 8 } }"));
    expect(await settings()).toEqual({ ordering: "PRIORITY", maxSize: 8, leaseMs: 7 });
  });

  test("a schedule that the file no longer lists is removed, unless the file has no schedules key", async () => {
    const schedules = schedulesOn(replicas.a);
    const fileWith = (...listed: string[]) =>
      fileOf(
        `schedules:\n${listed.map((name) => `  ${name}: { cron: "${yearly}", ticket: { name: t } }\n`).join("")}`,
      );
    await restart(await fileWith("old", "remade"));
    await schedules.put("own", yearly);
    await schedules.remove("remade");
    await schedules.put("remade", yearly);

    const { logs } = await spawnReplica({
      DATABASE_URL: replicas.databaseUrl,
      TICKETQ_CONFIG: await fileWith("new"),
    });
    expect(logs.flatMap(({ schedule }) => schedule ?? [])).toEqual(["old"]);
    await restart(await fileOf("queues: {}"));
    expect(names(await schedules.list())).toEqual(["new", "own", "remade"]);
    await restart(await fileWith("old"));
    expect(names(await schedules.list())).toEqual(["old", "own", "remade"]);
    await restart(await fileWith());
    expect(names(await schedules.list())).toEqual(["own", "remade"]);
  });

  test.each([
    ["{ maxsize: 5 }", "queues.wrong.maxsize is not a known key"],
    ["{ maxSize: five }", "queues.wrong.maxSize must be a whole number"],
    ["{ bands: [{ name: a, maxPriority: 0 }] }", "queues.wrong.bands[0].weight is missing"],
    ["{ ordering: PAYLOAD }", "queues.wrong.ordering PAYLOAD needs a payloadPath"],
    ["{ maxSize: 1, maxSize: 2 }", "line 3"],
    ["{ maxSize: 10.000 }", "10.000 at line 3"],
    ["{ ordering: !env FIFO }", "line 3"],
    ['{ maxSize: "5" }', 'not the text "5"'],
    ["5", "queues.wrong must be a map"],
  ])("%s stops the start with nothing applied", async (entry, message) => {
    await expect(
      restart(await fileOf(`queues:\n  good: { maxSize: 1 }\n  wrong: ${entry}\n`)),
    ).rejects.toThrow(message);
    expect(await readQueue(replicas.a, "good", "name")).toBeNull();
  });

  test.each(["\r", "\r\n"])("lines may end in %j", async (end) => {
    const queue = newQueue();
    await restart(await fileOf(["# a comment", "queues:", `  ${queue}:`, "    maxSize: 3"].join(end)));
    expect(await readQueue(replicas.a, queue, "settings { maxSize }")).toEqual({ settings: { maxSize: 3 } });
  });

  test("a fraction that would be rounded is refused", async () => {
    const text =
      "schedules: { s: { cron: 0 0 * * *, ticket: { name: t, payload: 0.12345678901234567890 } } }";
    await expect(restart(await fileOf(text))).rejects.toThrow("schedules.s.ticket.payload");
  });

  test("TICKETQ_CONFIG names it to the command", async () => {
    const env = { DATABASE_URL: replicas.databaseUrl, PORT: "0", TICKETQ_CONFIG: await fileOf("queue: {}") };
    const { code, stderr } = await runCommand(["serve"], env);
    expect([code > 0, stderr]).toEqual([true, expect.stringContaining("queue is not a known key")]);
  });
});
