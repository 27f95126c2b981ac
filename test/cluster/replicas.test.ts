import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { open } from "node:fs/promises";
import { expect, onTestFinished, test } from "vitest";
import { apiAt, type Data } from "../support/api.ts";
import { createFolder, describeOnPostgres, query } from "../support/databases.ts";
import { freePort } from "../support/postgres-cluster.ts";
import { command, spawnReplica } from "../support/processes.ts";
import { messages, newDatabaseEnv } from "../support/replica-processes.ts";
import { ids, inputs, times, waitingDrain } from "../support/tickets.ts";

test("the embedded server keeps every acknowledged ticket through kill -9", async () => {
  const folder = await createFolder();
  onTestFinished(folder.drop);
  const env = { TICKETQ_DATA_DIR: folder.path };
  const first = await spawnReplica(env);
  await expect(spawnReplica(env)).rejects.toThrow(folder.path);
  const acknowledged: Data[] = [];
  const writers = times(8, async () => {
    for (;;) acknowledged.push(...(await first.create("q", inputs(1))));
  }).catch(() => {});
  await expect.poll(() => acknowledged.length).toBeGreaterThan(100);
  first.child.kill("SIGKILL");
  await Promise.all([writers, first.exited]);

  const second = await spawnReplica(env);
  const kept = ids(await second.list("q"));
  expect(kept).toEqual(expect.arrayContaining(ids(acknowledged)));
  expect(await second.counts("q")).toMatchObject({ waiting: kept.length });
});

describeOnPostgres("replica processes", () => {
  test("three that create and drain at once lose and double nothing", async () => {
    const env = await newDatabaseEnv();
    const replicas = await times(3, () => spawnReplica(env));
    const [created, drained]: [Data[], Data[]] = [[], []];
    let creating = true;
    const drainers = times(12, async (index) => {
      for (;;) {
        const last = !creating;
        const tickets = await replicas[index % 3]!.drain("q", 1 + 3 * index, 50);
        drained.push(...tickets);
        if (last && tickets.length === 0) return;
      }
    });
    await times(6, async (index) => {
      for (let round = 0; round < 10; round++)
        created.push(...(await replicas[index % 3]!.create("q", inputs(50, "t", { priority: round % 3 }))));
    });
    creating = false;
    await drainers;
    expect(ids(drained).sort()).toEqual(ids(created).sort());
    for (const replica of replicas)
      expect(await replica.counts("q")).toMatchObject({ waiting: 0, drained: 3000 });
  });

  test("`cluster` and the log follow who joins, stops and dies", async () => {
    const env = await newDatabaseEnv();
    const a = await spawnReplica(env);
    const [b, c] = await Promise.all([spawnReplica(env), spawnReplica(env)]);
    const members = async () => (await a.call("{ cluster { replicas { address self } } }")).replicas;
    const count = (message: string) => messages(a).filter((logged) => logged === message).length;
    expect(await members()).toHaveLength(3);
    await expect.poll(() => count("a replica joined")).toBe(2);
    b.child.kill("SIGTERM");
    c.child.kill("SIGKILL");
    await expect.poll(() => count("a replica left")).toBe(2);
    expect(await members()).toEqual([{ address: new URL(a.url).host, self: true }]);
  });

  test("SIGTERM answers waiting drains and claims, closes 100 subscriptions with 1001 and exits 0", async () => {
    const replica = await spawnReplica(await newDatabaseEnv());
    const subscription = "subscription { ticketEvents { kind } }";
    const sockets = Array.from({ length: 10 }, () => replica.socket());
    const subscriptions = sockets.flatMap((socket) => inputs(10).map(() => socket.subscribe(subscription)));
    const stream = await replica.post(JSON.stringify({ query: subscription }), {
      accept: "text/event-stream",
    });
    const overHttp = replica.result(
      'mutation { createTicket(queue: "marker", input: { name: "x" }) { name } drainTickets(waitMs: 60000) { id } }',
    );
    await replica.drain("marker", 1, 60_000);
    const claims = sockets.map((socket) => socket.call("mutation { claimTickets(waitMs: 60000) { lease } }"));
    const drains = await Promise.all(sockets.map((socket) => waitingDrain(socket, "default")));

    const start = performance.now();
    replica.child.kill("SIGTERM");
    for (const { answer } of drains) expect(await answer).toEqual([]);
    expect((await Promise.all(claims)).flat()).toEqual([]);
    expect((await overHttp).data.drainTickets).toEqual([]);
    expect(await stream.text()).toContain("UNAVAILABLE");
    expect(await replica.exited).toMatchObject({ code: 0, stderr: "" });
    expect(performance.now() - start).toBeLessThan(2500);
    await expect
      .poll(() => subscriptions.map(({ errors }) => errors[0]?.code))
      .toEqual(Array(100).fill(1001));
  });

  test.skipIf(!existsSync("/dev/full"))("one whose log is on a full disk goes on serving", async () => {
    const port = await freePort();
    const env = { ...(await newDatabaseEnv()), PORT: String(port) };
    const full = await open("/dev/full", "w");
    const child = spawn(process.execPath, [command, "serve"], { env, stdio: ["ignore", full.fd, "ignore"] });
    const exited = once(child, "close");
    onTestFinished(() => void child.kill("SIGKILL"));
    await full.close();
    const api = apiAt(`http://127.0.0.1:${port}/graphql`);
    // Joining the cluster is the last step of a start, and signals are handled only after it.
    await expect
      .poll(async () => (await api.call("{ cluster { replicas { id } } }")).replicas)
      .toHaveLength(1);
    await expect.poll(() => api.create("q", inputs(1))).toHaveLength(1);
    child.kill("SIGTERM");
    expect(await exited).toEqual([0, null]);
  });

  test("the log holds no key and no payload, even of a call that failed in the database", async () => {
    const env = { ...(await newDatabaseEnv()), TICKETQ_ADMIN_KEY: "hush-key" };
    const replica = await spawnReplica(env);
    await query(env.DATABASE_URL, "alter table ticketq.tickets add check (name <> 'cursed')");
    await replica.create("q", [{ name: "fine", payload: "hush" }]);
    for (const name of ["cursed", ""])
      await expect(replica.create("q", [{ name, payload: "hush" }])).rejects.toThrow();
    await replica.post("{}", { authorization: "Bearer hush-wrong" });
    await replica.post('{"hush');
    const { client } = replica.socket();
    const ws = await new Promise<Data>((resolve) => {
      client.on("connected", resolve);
      client.subscribe({ query: "{ __typename }" }, { next() {}, error() {}, complete() {} });
    });
    ws.send('{"type":"hush"}');
    await new Promise((resolve) => client.on("closed", resolve));
    replica.child.kill("SIGTERM");
    const { stdout, stderr } = await replica.exited;
    expect(messages(replica)).toContain("an operation failed");
    expect(stdout + stderr).not.toContain("hush");
  });
});
