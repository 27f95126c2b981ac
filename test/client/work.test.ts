import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, inject, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { clientOf, proxyTo, range } from "../support/clients.ts";
import { spawnNode } from "../support/processes.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();

async function backlog(count: number) {
  const [queue, client] = [newQueue(), clientOf(replicas.a.url)];
  const created = await client.createTickets(
    range(count).map((payload) => ({ name: "n", payload })),
    { queue },
  );
  const ids = created.map(({ id }) => id);
  return { queue, client, ids, id: ids[0]!, counts: () => replicas.b.counts(queue) };
}

test("a pool holds no more than its places, and completes and claims in one message", async () => {
  const { queue, client, ids, counts } = await backlog(80);
  const proxy = await proxyTo(replicas.b.url);
  let open = (): void => {};
  const gate = new Promise<void>((resolve) => {
    open = resolve;
  });
  clientOf(proxy.url).work<number>(queue, ({ payload }) => gate.then(() => payload * 2), { concurrency: 8 });
  await expect.poll(counts).toMatchObject({ claimed: 8, waiting: 72 });
  open();
  expect(await Promise.all(ids.map((id) => client.result(id)))).toEqual(range(80).map((n) => n * 2));
  expect(proxy.answers).toBeLessThanOrEqual(11);
});

test("a job outlives its lease by renewal, and its latest progress is kept", async () => {
  const { queue, client, id } = await backlog(1);
  client.work(
    queue,
    async (_ticket, { progress }) => {
      await Promise.all(range(10).map(progress));
      await sleep(2500);
    },
    { leaseMs: 900 },
  );
  expect(await client.ticket(id, { waitMs: 10_000 })).toMatchObject({
    state: "COMPLETED",
    attempt: 1,
    progress: 9,
  });
});

test.each(["cancelled", "could not be renewed"])("the signal aborts with the reason: %s", async (why) => {
  const { queue, client, id } = await backlog(1);
  const proxy = await proxyTo(replicas.a.url);
  let signal: AbortSignal | undefined;
  clientOf(proxy.url, { heartbeatMs: 300, timeoutMs: 1000 }).work(
    queue,
    (_ticket, job) => {
      signal = job.signal;
      return once(signal, "abort");
    },
    { leaseMs: 600, onError() {} },
  );
  await expect.poll(() => signal).toBeDefined();
  if (why === "cancelled") await client.cancelTickets({ queue, where: { ids: [id] } });
  else proxy.fault = "silence";
  await expect.poll(() => signal?.reason?.message).toContain(why);
});

test("a stop finishes what it can and releases the rest", async () => {
  const { queue, client, counts } = await backlog(3);
  let started = 0;
  const pool = client.work(queue, () => (started++ === 0 ? sleep(300) : new Promise(() => {})), {
    concurrency: 2,
  });
  await expect.poll(() => started).toBe(2);
  await pool.stop({ graceMs: 800 });
  expect(await counts()).toMatchObject({ completed: 1, waiting: 2, claimed: 0 });
});

test("a stop that crosses a claim strands nothing", async () => {
  const { queue, client, counts } = await backlog(50);
  for (const round of range(20)) {
    const pool = client.work(queue, () => new Promise(() => {}));
    await sleep(round % 4);
    await pool.stop({ graceMs: 0 });
  }
  await expect.poll(counts, { timeout: 3000 }).toMatchObject({ waiting: 50 });
});

test("another worker finishes the job of one killed in the middle", async () => {
  const { queue, client, id } = await backlog(1);
  const { child } = spawnNode(["test/fixtures/stuck-worker.ts", replicas.b.url, queue]);
  await expect.poll(() => client.ticket(id)).toMatchObject({ progress: "begun" });
  child.kill("SIGKILL");
  client.work(queue, ({ attempt }) => attempt);
  expect(await client.result(id)).toBe(2);
  expect((await client.ticket(id))?.failures).toMatchObject([{ worker: "doomed" }]);
});

test("a result that comes after a cancel is reported", async () => {
  const [client, queue, errors] = [clientOf(replicas.a.url), newQueue(), [] as unknown[]];
  await client.createTicket({ name: "x" }, { queue });
  client.work(queue, ({ id }) => client.cancelTickets({ queue, where: { ids: [id] } }), {
    onError: (error) => errors.push(error),
  });
  await expect.poll(() => errors).toMatchObject([{ code: "CONFLICT" }]);
});

test("a cancelled handler that never settles gives up its place after a grace", async () => {
  const { queue, client, ids } = await backlog(2);
  const errors: unknown[] = [];
  client.work<number>(queue, ({ payload }) => (payload === 0 ? new Promise(() => {}) : "next"), {
    leaseMs: 600,
    onError: (error) => errors.push(error),
  });
  await expect.poll(() => client.ticket(ids[0]!)).toMatchObject({ state: "CLAIMED" });
  await client.cancelTickets({ queue, where: { ids: [ids[0]!] } });
  expect(await client.result(ids[1]!)).toBe("next");
  expect(errors).toMatchObject([{ message: expect.stringContaining(`${ids[0]} is still running`) }]);
});

test.each([
  "at once",
  "after a promise",
  "between two timers",
  "between two reports",
  "after one shared promise",
])("handlers that block the process %s, for longer than a lease in all, each run once", async (when) => {
  const { queue, client, ids } = await backlog(5);
  const url = (inject("inProcess") && replicas.databaseUrl) || replicas.b.url;
  const { output } = spawnNode(["test/fixtures/blocking-worker.ts", url, queue, when]);
  for (const id of ids)
    expect(await client.ticket(id, { waitMs: 30_000 })).toMatchObject({ state: "COMPLETED", attempt: 1 });
  expect(output.stderr).toBe("");
});

test("a claim that is refused beside a completion is reported", async () => {
  const { queue, client, id } = await backlog(1);
  const errors: unknown[] = [];
  const bands = (name: string) => ({ bands: [{ name, maxPriority: 0, weight: 1 }] });
  await client.configureQueue(queue, bands("old"));
  client.work(queue, () => client.configureQueue(queue, bands("new")).then(() => "done"), {
    band: "old",
    onError: (error) => errors.push(error),
  });
  expect(await client.result(id)).toBe("done");
  await expect.poll(() => errors[0]).toMatchObject({ inputPath: ["band"], applied: false });
});

test("a process that stays blocked loses its leases in the end", async () => {
  const { queue, client, id } = await backlog(1);
  const script = `import("ticketq/client").then(({ createClient }) =>
    createClient({ url: "${replicas.b.url}" }).work("${queue}", () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0), { leaseMs: 300 }))`;
  spawnNode(["--eval", script]);
  await expect.poll(() => client.ticket(id)).toMatchObject({ state: "WAITING", attempt: 1 });
});

test("an outage longer than the client's timeout loses neither a result nor the tickets claimed with it", async () => {
  const { queue, client, counts } = await backlog(6);
  await client.configureQueue(queue, { maxAttempts: 1 });
  const proxy = await proxyTo(replicas.b.url);
  proxy.afterLoss = async () => Object.assign(proxy, { fault: "silence" });
  let [runs, errors] = [0, 0];
  function onError(): void {
    if (++errors === 2) proxy.fault = undefined;
  }
  function handler(): void {
    if (++runs === 2) proxy.fault = "lose answer";
  }
  clientOf(proxy.url, { timeoutMs: 300, heartbeatMs: 100 }).work(queue, handler, { concurrency: 2, onError });
  await expect.poll(counts).toMatchObject({ completed: 6 });
  expect(runs).toBe(6);
});

test("a stop ends soon after its grace, and says so, when no replica answers", async () => {
  const { queue } = await backlog(1);
  const [proxy, errors] = [await proxyTo(replicas.b.url), [] as unknown[]];
  const handler = () => Object.assign(proxy, { fault: "silence" }).url;
  const pool = clientOf(proxy.url, { timeoutMs: 600_000 }).work(queue, handler, {
    onError: (error) => errors.push(error),
  });
  await expect.poll(() => proxy.fault).toBe("silence");
  await pool.stop({ graceMs: 0 });
  expect(errors).toContainEqual(expect.objectContaining({ reason: "NO_ANSWER", applied: null }));
});
