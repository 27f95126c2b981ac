import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { cliAt } from "../support/cli.ts";
import { clientOf, proxyTo, range, take } from "../support/clients.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { spawnReplica } from "../support/processes.ts";
import { startProxy } from "../support/proxy.ts";
import { useReplicas } from "../support/servers.ts";
import { openTransaction, untilBlocked } from "../support/sessions.ts";

const replicas = useReplicas();

test("a lost answer neither doubles a create nor loses a drain", async () => {
  const [queue, proxy] = [newQueue(), await proxyTo(replicas.a.url)];
  const client = clientOf(proxy.url);
  proxy.fault = "lose answer";
  const created = await Promise.all(range(20).map(() => client.createTicket({ name: "n" }, { queue })));
  proxy.fault = "lose answer";
  expect(await client.drainTickets({ queue })).toMatchObject(created.map(({ id }) => ({ id })));
  expect(proxy.answers).toBe(4);
});

test("a mutation that is unsafe to repeat reports a lost answer", async () => {
  const [queue, proxy] = [newQueue(), await proxyTo(replicas.a.url)];
  await replicas.a.create(queue, [{ name: "a" }, { name: "b" }]);
  proxy.fault = "lose answer";
  await expect(clientOf(proxy.url).purgeTickets({ queue, state: "WAITING", limit: 1 })).rejects.toMatchObject(
    { code: "UNAVAILABLE", applied: null },
  );
  expect(await replicas.a.counts(queue)).toMatchObject({ waiting: 1 });
});

test.each(["before", "after"])("a replica that goes silent %s the handshake is left", async (when) => {
  const proxy = await proxyTo(replicas.a.url);
  const client = clientOf([proxy.url, replicas.b.url], { heartbeatMs: 200 });
  if (when === "after") await client.queues();
  proxy.fault = "silence";
  expect(await client.createTicket({ name: "n" }, { queue: newQueue() })).toEqual({
    id: expect.any(String),
    duplicate: false,
  });
});

test("retries end at the deadline", async () => {
  const proxy = await proxyTo(replicas.a.url);
  proxy.fault = "silence";
  await expect(
    clientOf(proxy.url, { timeoutMs: 400, heartbeatMs: 30 }).createTicket({ name: "n" }),
  ).rejects.toMatchObject({ code: "UNAVAILABLE" });
});

test("a call that gives up after a lost answer does not say that nothing was applied", async () => {
  const proxy = await proxyTo(replicas.a.url);
  proxy.fault = "lose answer";
  proxy.afterLoss = async () => Object.assign(proxy, { fault: "silence" });
  const create = () =>
    clientOf(proxy.url, { timeoutMs: 600, heartbeatMs: 50 }).createTicket(
      { name: "n" },
      { queue: newQueue() },
    );
  await expect(create()).rejects.toMatchObject({ applied: null });
  await expect(create()).rejects.toMatchObject({ applied: false });
});

test("a drain that is aborted after a lost answer, and cannot ask again, says that it may have been applied", async () => {
  const [queue, proxy, abort] = [newQueue(), await proxyTo(replicas.a.url), new AbortController()];
  await replicas.a.create(queue, [{ name: "n" }]);
  proxy.fault = "lose answer";
  proxy.afterLoss = async () => {
    proxy.fault = "silence";
    setTimeout(() => abort.abort(), 100);
  };
  const draining = clientOf(proxy.url, { timeoutMs: 600, heartbeatMs: 50 }).drainTickets({
    queue,
    signal: abort.signal,
  });
  await expect(draining).rejects.toMatchObject({ applied: null });
});

test("a repeat that conflicts with its own first try does not say that nothing was applied", async () => {
  const proxy = await proxyTo(replicas.a.url);
  proxy.fault = "lose answer";
  const put = 'mutation { putCacheEntry(key: "once", value: 1, ifVersion: "") { version } }';
  await expect(clientOf(proxy.url).request(put, {}, { repeatable: true })).rejects.toMatchObject({
    reason: "VERSION_MISMATCH",
    applied: null,
  });
});

test("a stream that cannot connect says so once, and goes on trying", async () => {
  const [queue, proxy, errors] = [newQueue(), await proxyTo(replicas.a.url), [] as unknown[]];
  await replicas.a.create(queue, [{ name: "n" }]);
  proxy.fault = "silence";
  const client = clientOf(proxy.url, { timeoutMs: 500, heartbeatMs: 50 });
  const first = client.queueUpdates(queue, { onError: (error) => errors.push(error) }).next();
  await expect.poll(() => errors).toMatchObject([{ code: "UNAVAILABLE" }]);
  proxy.fault = undefined;
  expect((await first).value).toMatchObject({ name: queue });
  expect(errors).toHaveLength(1);
});

describeOnPostgres("replica processes", () => {
  test.each(["SIGKILL", "SIGTERM"] as const)("producers and events carry on through %s", async (signal) => {
    const [queue, doomed] = [newQueue(), await spawnReplica({ DATABASE_URL: replicas.databaseUrl })];
    const client = clientOf([doomed.url, replicas.b.url]);
    const events = take(client.ticketEvents({ queue, after: await client.eventCursor(queue) }), 400);
    const ids: string[] = [];
    await Promise.all(
      range(8).map(async () => {
        for (const _ of range(50)) {
          if (ids.push((await client.createTicket({ name: "n" }, { queue })).id) === 100)
            setTimeout(() => doomed.child.kill(signal), 1);
        }
      }),
    );
    await doomed.exited;
    expect((await events).map(({ ticketId }) => ticketId).sort()).toEqual(ids.sort());
    expect((await client.queue(queue))?.counts.waiting).toBe(400);
  });
});

test("a wait that is cut late goes on only for what is left of it", async () => {
  const proxy = await startProxy(replicas.a.url);
  const client = clientOf([proxy.url, replicas.b.url], { timeoutMs: 1000 });
  const { id } = await client.createTicket({ name: "x" }, { queue: newQueue() });
  setTimeout(proxy.cut, 1500);
  expect(await client.ticket(id, { waitMs: 2000 })).toMatchObject({ state: "WAITING" });
});

test("events outlast a replica that is silent before the first of them", async () => {
  const [queue, proxy] = [newQueue(), await proxyTo(replicas.a.url)];
  proxy.fault = "silence";
  const first = clientOf(proxy.url, { timeoutMs: 100, heartbeatMs: 100 }).ticketEvents({ queue }).next();
  expect(await Promise.race([first, sleep(500, "trying")])).toBe("trying");
  proxy.fault = undefined;
  const created = () => replicas.a.create(queue, [{ name: "x" }]);
  await expect.poll(() => Promise.race([first, created()])).toMatchObject({ value: { kind: "CREATED" } });
});

describeOnPostgres("a drain", () => {
  test("that is aborted in mid-statement still gives its tickets", async () => {
    const [queue, leaving] = [newQueue(), new AbortController()];
    const created = await replicas.a.create(queue, [{ name: "x" }]);
    const run = await openTransaction(replicas.databaseUrl);
    await run("lock table ticketq.outcomes in share mode");
    const drained = clientOf(replicas.a.url).drainTickets({ queue, limit: 10, signal: leaving.signal });
    await untilBlocked(replicas.databaseUrl);
    leaving.abort();
    await sleep(200);
    await run("commit");
    expect(await drained).toMatchObject([{ id: created[0].id }]);
  });

  test("that is aborted, and overtaken by its own repeat, takes nothing", async () => {
    const [queue, leaving] = [newQueue(), new AbortController()];
    await replicas.a.create(queue, [{ name: "x" }]);
    const run = await openTransaction(replicas.databaseUrl);
    await run("lock table ticketq.outcomes in share mode");
    // A call that is a full batch by itself does not wait for the one in flight.
    const drained = clientOf(replicas.a.url).drainTickets({ queue, limit: 1000, signal: leaving.signal });
    await untilBlocked(replicas.databaseUrl);
    leaving.abort();
    await expect(drained).rejects.toMatchObject({ name: "AbortError" });
    await run("commit");
    await expect.poll(() => replicas.a.drain(queue)).toMatchObject([{ name: "x" }]);
  });

  test("from the command line goes on waiting when its replica stops", async () => {
    const [queue, stopping] = [newQueue(), await spawnReplica({ DATABASE_URL: replicas.databaseUrl })];
    await replicas.a.create(queue, [{ name: "first" }]);
    const cli = cliAt(`${stopping.url},${replicas.a.url}`);
    const { output, exited } = cli.start("drain", "-q", queue, "--limit", "2", "--wait-ms", "60000");
    await expect.poll(() => output.stdout).toContain("first");
    await sleep(200);
    stopping.child.kill();
    await stopping.exited;
    await replicas.a.create(queue, [{ name: "second" }]);
    expect((await exited).stdout).toContain("second");
  });
});
