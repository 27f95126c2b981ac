import { Transform } from "node:stream";
import { expect, test } from "vitest";
import { type Api, type Data, newQueue } from "../support/api.ts";
import { clientOf, proxyTo } from "../support/clients.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { workOn } from "../support/leases.ts";
import { leasesOf, queueWith } from "../support/policies.ts";
import { spawnReplica } from "../support/processes.ts";
import { startProxy } from "../support/proxy.ts";
import { useReplicas } from "../support/servers.ts";
import { openTransaction, untilBlocked } from "../support/sessions.ts";
import { inputs, times } from "../support/tickets.ts";

const replicas = useReplicas();

const claimText = (queue: string, requestId: string, rest = "limit: 3") =>
  `mutation { claimTickets(queue: "${queue}", requestId: "${requestId}", ${rest}) { lease expiresAt ticket { id name attempt payload } } }`;
const claim = (api: Api, queue: string, requestId: string, rest?: string) =>
  api.call(claimText(queue, requestId, rest));

test("a repeat gets the first call's leases that are still current, and then claims afresh", async () => {
  const { a, b } = replicas;
  const queue = await queueWith(
    a,
    {},
    inputs(9).map((input, n) => ({ ...input, priority: -n, payload: { n } })),
  );
  const first = await claim(a, queue, "r");
  expect(await claim(b, queue, "r")).toEqual(first);
  await workOn(a).complete(leasesOf(first.slice(0, 1)));
  expect(await claim(b, queue, "r")).toEqual(first.slice(1));

  // The same tickets under the same requestId must not revive the old leases.
  await workOn(a).release(first.slice(1).map(({ lease }: Data) => lease));
  expect((await claim(a, queue, "r"))[0].ticket.id).toBe(first[1].ticket.id);
  expect(await workOn(a).complete(leasesOf(first.slice(1, 2)))).toMatchObject([{ outcome: "LEASE_LOST" }]);
});

test("tries that run at once, on both replicas and beside other claims, get the same leases", async () => {
  const queue = await queueWith(replicas.a, {}, inputs(100));
  const answers = await times(24, (n) => claim(n % 2 ? replicas.a : replicas.b, queue, `r${n % 3}`));
  for (const [n, answer] of answers.entries()) expect(answer).toEqual(answers[n % 3]);
  expect(await replicas.a.counts(queue)).toMatchObject({ claimed: 9 });
});

test("waiting tries share the ticket that comes, and its create succeeds", async () => {
  const queue = newQueue();
  const socket = replicas.a.socket();
  const waiting = times(2, () => socket.call(claimText(queue, "r", "waitMs: 15000")));
  await socket.call(claimText(queue, "other", "waitMs: 0"));
  expect(await replicas.a.create(queue, inputs(2))).toHaveLength(2);
  const [one, two] = await waiting;
  expect([one.length, two]).toEqual([1, one]);
});

test("a waiting repeat finds the lease that its first try has just taken, before its own wait ends", async () => {
  const socket = replicas.a.socket();
  for (let round = 0; round < 3; round++) {
    const queue = await queueWith(replicas.a, {}, inputs(1, "t", { delayMs: 300 }));
    const [first, repeat] = await times(2, () => socket.call(claimText(queue, "r", "waitMs: 800")));
    expect(repeat).toEqual(first);
  }
});

test("a worker whose connection is cut on a claim's answer still runs every ticket once", async () => {
  const queue = await queueWith(replicas.a, { maxAttempts: 1 }, inputs(150));
  const proxy = await proxyTo(replicas.b.url);
  let runs = 0;
  function handler(): void {
    // This also loses the answer to a message that both completes and claims.
    if (++runs === 50) proxy.fault = "lose answer";
  }
  proxy.fault = "lose answer";
  clientOf(proxy.url).work(queue, handler, { concurrency: 50 });
  await expect.poll(() => replicas.a.counts(queue)).toMatchObject({ completed: 150 });
  expect(runs).toBe(150);
});

describeOnPostgres("a claim's requestId", () => {
  test("costs no row", async () => {
    const queue = await queueWith(replicas.a, {}, inputs(1));
    expect(await clientOf(replicas.a.url).claimTickets({ queue })).toHaveLength(1);
    expect(await replicas.sql("select from ticketq.requests")).toEqual([]);
  });

  test("may be repeated many times at once without a deadlock", async () => {
    const queue = await queueWith(replicas.a, {}, inputs(16, "t", { payload: "x".repeat(50_000) }));
    const first = await claim(replicas.a, queue, "r", "limit: 16");
    const repeats = await times(24, (n) => claim(n % 2 ? replicas.a : replicas.b, queue, "r", "limit: 16"));
    for (const repeat of repeats) expect(leasesOf(repeat)).toEqual(leasesOf(first));
    const deadlocks = "select deadlocks::integer from pg_stat_database where datname = current_database()";
    expect(await replicas.sql(deadlocks)).toEqual([{ deadlocks: 0 }]);
  });

  test("keeps the replica that lost its caller from releasing what a repeat was given", async () => {
    const queue = await queueWith(replicas.a, {}, inputs(2));
    const [repeated, unrepeated] = [
      await claim(replicas.a, queue, "r", "limit: 1"),
      await claim(replicas.a, queue, "s", "limit: 1"),
    ];
    await claim(replicas.b, queue, "r", "limit: 1");
    for (const [{ lease }] of [repeated, unrepeated]) {
      const [nonce, id] = lease.split(".");
      await replicas.sql(
        "select ticketq.release_tickets($1, array[$2::bigint], array[$3::bit(64)::bigint], '{0}', '{true}')",
        [queue, id, `x${nonce}`],
      );
    }
    expect(await replicas.a.list(queue, "CLAIMED", "id")).toEqual([{ id: repeated[0].ticket.id }]);
  });

  test("finds the tickets of a try that was still running when its caller left", async () => {
    const queue = await queueWith(replicas.a, { concurrency: 9, maxAttempts: 1 }, inputs(3));
    const run = await openTransaction(replicas.databaseUrl);
    await run("select ticketq.lock_limits(q) from ticketq.queues q where name = $1", [queue]);
    const leaving = new AbortController();
    const first = replicas.a.call(claimText(queue, "r"), {}, leaving.signal).catch(() => {});
    await untilBlocked(replicas.databaseUrl);
    leaving.abort();
    await first;
    const second = claim(replicas.b, queue, "r", "limit: 3, waitMs: 15000");
    await untilBlocked(replicas.databaseUrl, 2);
    await run("commit");
    expect(await workOn(replicas.b).complete(leasesOf(await second))).toMatchObject(
      Array(3).fill({ outcome: "OK" }),
    );
  });
});

describeOnPostgres("a repeat that is slow to read its tickets", () => {
  test("does not pass off another worker's attempt as its own", async () => {
    const { a, databaseUrl } = replicas;
    const [reading, mayRead] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    const holdReads = () =>
      new Transform({
        transform(chunk, _, done) {
          if (!/from ticketq\.read_tickets_\w+\(ids =>/.test(chunk.toString("latin1")))
            return done(null, chunk);
          reading.resolve();
          void mayRead.promise.then(() => done(null, chunk));
        },
      });
    const slow = await spawnReplica({ DATABASE_URL: (await startProxy(databaseUrl!, holdReads)).url });
    const queue = await queueWith(a, {}, inputs(1));
    const first = await claim(a, queue, "r");

    const repeat = claim(slow, queue, "r");
    await reading.promise;
    await workOn(a).fail([{ lease: first[0].lease, message: "no", retryInMs: 0 }]);
    expect(await claim(a, queue, "other", "waitMs: 5000")).toMatchObject([{ ticket: { attempt: 2 } }]);
    mayRead.resolve();
    expect(await repeat).toEqual([]);
  });
});
