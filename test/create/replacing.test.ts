import { describe, expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { clientOf, range } from "../support/clients.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { workOn } from "../support/leases.ts";
import { queueWith } from "../support/policies.ts";
import { eventsAfter, hourMs } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";
import { openTransaction, untilBlocked } from "../support/sessions.ts";
import { times } from "../support/tickets.ts";

const replicas = useReplicas();
const fields = "id duplicate state name priority payload runAt createdAt tags";

async function send(queue: string, payload: unknown, rest: object = {}) {
  const input = { name: "reindex", key: "k", onDuplicate: "REPLACE", payload, ...rest };
  return (await replicas.a.create(queue, [input], fields))[0];
}

/** A queue in which the key's first ticket is running, and its successor waits. */
async function runningWithSuccessor(settings: object = {}, rest: object = {}) {
  const [queue, work] = [await queueWith(replicas.a, settings), workOn(replicas.b)];
  const first = await send(queue, 1, rest);
  const [{ lease }] = await work.claim(queue);
  return { queue, work, first, lease, successor: await send(queue, 2, rest) };
}

test("REPLACE rewrites a ticket that has not begun, which keeps its id and due time", async () => {
  const queue = newQueue();
  const first = await send(queue, 1, { delayMs: hourMs, priority: 1, tags: ["old"] });
  const feed = eventsAfter(replicas.b, queue, await replicas.a.cursor(queue), "kind");
  const changed = { name: "other", priority: 5, payload: 2, tags: ["new"] };

  expect(await send(queue, 2, changed)).toEqual({ ...first, ...changed, duplicate: true });
  expect(await send(queue, 3)).toMatchObject({ id: first.id, priority: 5, payload: 3, tags: [] });
  expect(await replicas.b.list(queue, "SCHEDULED", "name payload")).toEqual([
    { name: "reindex", payload: 3 },
  ]);
  await expect
    .poll(() => feed.values.map(({ kind }) => kind))
    .toEqual(["UPDATED", "REPRIORITIZED", "UPDATED"]);
});

test("a replaced payload moves its ticket in a queue that is ordered by payload", async () => {
  const queue = await queueWith(replicas.a, { ordering: "PAYLOAD", payloadPath: ["n"] }, [
    { name: "t", payload: { n: 5 } },
  ]);
  await send(queue, { n: 9 });
  await send(queue, { n: 1 });

  expect(await replicas.b.drain(queue, 9, 0, "payload")).toEqual([
    { payload: { n: 1 } },
    { payload: { n: 5 } },
  ]);
});

test("DEBOUNCE puts the ticket off with each repeat, but not past maxDelayMs", async () => {
  const queue = newQueue();
  const debounce = (delayMs: number) =>
    send(queue, delayMs, { onDuplicate: "DEBOUNCE", delayMs, maxDelayMs: 2 * hourMs });
  const first = await debounce(0);
  const delayOf = ({ runAt }: { runAt: string }) => Date.parse(runAt) - Date.parse(first.createdAt);

  const second = await debounce(hourMs);
  expect([first.state, second.state, second.id]).toEqual(["WAITING", "SCHEDULED", first.id]);
  expect(delayOf(second)).toBeGreaterThanOrEqual(hourMs);
  expect(delayOf(await debounce(2 * hourMs))).toBe(2 * hourMs);
  expect(await debounce(0)).toMatchObject({ state: "WAITING", payload: 0 });
});

describe.each([{}, { ordering: "FAIR" }, { strictGroups: true }])("in a queue with %j", (settings) => {
  test("a running ticket gets one successor, which later creates replace", async () => {
    const { queue, work, first, lease, successor } = await runningWithSuccessor(settings, { group: "g" });

    expect(successor).toMatchObject({ state: "BLOCKED", duplicate: false });
    expect(await send(queue, 3, { group: "g" })).toMatchObject({
      id: successor.id,
      state: "BLOCKED",
      duplicate: true,
    });
    expect([await work.claim(queue), await work.ticket(first.id, "payload")]).toEqual([[], { payload: 1 }]);

    const waiting = replicas.a.drain(queue, 9, 10_000, "id payload");
    await work.complete([{ lease }]);
    expect(await waiting).toEqual([{ id: successor.id, payload: 3 }]);
  });
});

test("a successor waits through retries, and starts once the ticket before it is a dead letter", async () => {
  const { queue, work, first, lease, successor } = await runningWithSuccessor();
  await work.fail([{ lease, message: "no", retryInMs: 0 }]);
  const claims = await work.claim(queue, { limit: 9 });
  expect(claims).toMatchObject([{ ticket: { id: first.id } }]);

  await work.fail([{ lease: claims[0].lease, message: "no", retry: false }]);
  expect(await work.ticket(successor.id)).toEqual({ state: "WAITING" });
  expect(await work.requeue(queue, { state: "FAILED" })).toMatchObject({ count: 0 });
});

test("a ticket that was claimed and released has begun", async () => {
  const [queue, work] = [newQueue(), workOn(replicas.a)];
  await send(queue, 1);
  await work.release([(await work.claim(queue))[0].lease]);

  expect(await send(queue, 2)).toMatchObject({ state: "BLOCKED" });
});

test.each(["cancel", "purge"] as const)(
  "after a %s, the successor waits until the worker lets go",
  async (how) => {
    const { queue, work, first, lease, successor } = await runningWithSuccessor();
    await work[how](queue, { where: { ids: [first.id] } });
    expect(await work.ticket(successor.id)).toEqual({ state: "BLOCKED" });

    await work.release([lease]);
    expect(await work.ticket(successor.id)).toEqual({ state: "WAITING" });
  },
);

test("a REPLACE that comes after the cancel waits too, until the lease has run out", async () => {
  const [queue, work] = [newQueue(), workOn(replicas.a)];
  const { id } = await send(queue, 1);
  const [{ expiresAt }] = await work.claim(queue, { leaseMs: 1500 });
  await work.cancel(queue, { where: { ids: [id] } });

  expect(await send(queue, 2)).toMatchObject({ state: "BLOCKED" });
  const [{ finishedAt }] = await replicas.b.drain(queue, 1, 10_000, "finishedAt");
  expect(finishedAt >= expiresAt).toBe(true);
});

test.each<[string, (scene: Awaited<ReturnType<typeof runningWithSuccessor>>) => Promise<unknown>]>([
  [
    "the cancelled ticket is requeued",
    ({ work, queue, first }) => work.requeue(queue, { where: { ids: [first.id] } }),
  ],
  [
    "its successor is requeued",
    ({ work, queue, successor }) => work.requeue(queue, { where: { ids: [successor.id] } }),
  ],
  [
    "a new holder is replaced",
    ({ queue }) => send(queue, 3, { onDuplicate: "KEEP" }).then(() => send(queue, 4)),
  ],
])("a key waits for the worker of its cancelled ticket when %s", async (_, act) => {
  const scene = await runningWithSuccessor();
  const { queue, work, first, successor, lease } = scene;
  await work.cancel(queue, { where: { ids: [first.id, successor.id] } });
  await act(scene);
  expect(await work.claim(queue)).toEqual([]);

  await work.release([lease]);
  expect(await work.claim(queue, { limit: 9 })).toHaveLength(1);
});

test("a replacement that would expire before its holder is due takes its own due time", async () => {
  const queue = newQueue();
  await send(queue, 1, { delayMs: hourMs });

  expect(await send(queue, 2, { ttlMs: 60_000 })).toMatchObject({ state: "WAITING", duplicate: true });
});

test("maxDelayMs binds the first DEBOUNCE too", async () => {
  const queue = newQueue();
  const first = await send(queue, 1, {
    onDuplicate: "DEBOUNCE",
    runAt: "2999-01-01T00:00:00Z",
    maxDelayMs: hourMs,
  });

  expect(Date.parse(first.runAt) - Date.parse(first.createdAt)).toBe(hourMs);
  expect(await replicas.b.list(queue, "SCHEDULED", "runAt")).toEqual([{ runAt: first.runAt }]);
});

test("the key stays with the running ticket when its successor is cancelled or expires", async () => {
  const { queue, work, first, successor } = await runningWithSuccessor();
  await work.cancel(queue, { state: "BLOCKED" });
  expect(await send(queue, 1, { onDuplicate: "KEEP" })).toMatchObject({ id: first.id, duplicate: true });

  const next = await send(queue, 3, { ttlMs: 1 });
  expect([next.state, next.id === successor.id]).toEqual(["BLOCKED", false]);
  expect(await work.ticket(next.id, "cancelReason", 10_000)).toEqual({ cancelReason: "EXPIRED" });
  expect(await send(queue, 4)).toMatchObject({ state: "BLOCKED", duplicate: false });
});

test("a debounced successor waits out its delay as well", async () => {
  const { queue, work, lease, successor } = await runningWithSuccessor();
  await send(queue, 3, { onDuplicate: "DEBOUNCE", delayMs: hourMs });
  await work.complete([{ lease }]);

  expect(await work.ticket(successor.id, "state payload")).toEqual({ state: "SCHEDULED", payload: 3 });
});

test("in one call the last payload of a key wins", async () => {
  const queue = newQueue();
  const inputs = range(3).map((payload) => ({ name: "t", key: "k", onDuplicate: "REPLACE", payload }));
  const created = await replicas.a.create(queue, inputs, "duplicate");

  expect(created.map(({ duplicate }: { duplicate: boolean }) => duplicate)).toEqual([false, true, true]);
  expect(await replicas.b.drain(queue, 9, 0, "payload")).toEqual([{ payload: 2 }]);
});

test("a replacement needs no room in a full queue, and a successor does", async () => {
  const { queue } = await runningWithSuccessor({ maxSize: 1 });

  expect(await send(queue, 3)).toMatchObject({ duplicate: true });
  await expect(replicas.a.create(queue, [{ name: "t" }])).rejects.toMatchObject({ code: "QUEUE_FULL" });
});

test("another group's key is a CONFLICT, whether its ticket has begun or not", async () => {
  const queue = newQueue();
  await send(queue, 1, { group: "a" });
  await expect(send(queue, 2, { group: "b" })).rejects.toMatchObject({ code: "CONFLICT" });
  await workOn(replicas.a).claim(queue);
  await expect(send(queue, 2)).rejects.toMatchObject({ code: "CONFLICT" });

  expect(await replicas.b.list(queue, "BLOCKED")).toEqual([]);
});

test("a repeat under a requestId does not undo a later replacement", async () => {
  const [client, queue] = [clientOf(replicas.a.url), newQueue()];
  const create = () =>
    client.createTicket(
      { name: "t", key: "k", onDuplicate: "REPLACE", payload: 1 },
      { queue, requestId: "r" },
    );
  await create();
  await send(queue, 2);
  await create();

  expect(await replicas.b.drain(queue, 9, 0, "payload")).toEqual([{ payload: 2 }]);
});

test.each([{}, { ordering: "FAIR" }])(
  "with %j, racing updates and workers lose no update and never run a key twice at once",
  async (settings) => {
    const queue = await queueWith(replicas.a, settings);
    const clients = [clientOf(replicas.a.url), clientOf(replicas.b.url)];
    const [running, latest, overlaps] = [new Set<string>(), range(8).fill(-1), [] as string[]];
    for (const client of clients) {
      client.work<number>(
        queue,
        async ({ key, payload }) => {
          if (running.has(key!) || payload <= latest[Number(key)]) overlaps.push(key!);
          running.add(key!);
          await new Promise((resolve) => setTimeout(resolve, payload % 4));
          latest[Number(key)] = payload;
          running.delete(key!);
        },
        { concurrency: 4 },
      );
    }
    await times(8, async (key) => {
      for (const payload of range(80)) {
        const onDuplicate = key % 2 ? "REPLACE" : "DEBOUNCE";
        await clients[payload % 2].createTicket(
          { name: "t", key: `${key}`, onDuplicate, payload },
          { queue },
        );
      }
    });

    await expect.poll(() => latest).toEqual(range(8).fill(79));
    expect(overlaps).toEqual([]);
  },
);

test.each([
  ["onDuplicate needs a key", { onDuplicate: "REPLACE" }],
  ["maxDelayMs needs onDuplicate: DEBOUNCE", { key: "k", maxDelayMs: 5 }],
  ["maxDelayMs may not be below delayMs", { key: "k", onDuplicate: "DEBOUNCE", delayMs: 6, maxDelayMs: 5 }],
  ["tags may have at most 16 items", { tags: range(17).map(String) }],
  ["tags[1] must have 1 to 255 characters", { tags: ["a", ""] }],
  ["tags[0] may not contain U+0000", { tags: ["\0"] }],
  ["metadata may be at most 8192 bytes", { metadata: "x".repeat(8191) }],
])("%s, and nothing is stored", async (message, input) => {
  const queue = newQueue();
  await expect(replicas.a.create(queue, [{ name: "good" }, { name: "bad", ...input }])).rejects.toThrow(
    `inputs[1].${message}`,
  );
  expect(await replicas.a.counts(queue)).toBeUndefined();
});

describeOnPostgres("on two connections", () => {
  const replaceFromSql =
    "select ticketq.create_ticket(name => 'reindex', queue => $1, key => 'k', payload => $2, on_duplicate => 'REPLACE')";

  test("a REPLACE that meets the claim of its holder makes a successor", async () => {
    const queue = newQueue();
    const { id } = await send(queue, 1);
    const run = await openTransaction(replicas.databaseUrl);
    await run("select from ticketq.claim_tickets($1, '{1}', 1000, null, null, '{1}', null, null)", [queue]);
    const replacing = send(queue, 2);
    await untilBlocked(replicas.databaseUrl);
    await run("commit");

    expect(await replacing).toMatchObject({ state: "BLOCKED", duplicate: false });
    expect(await workOn(replicas.b).ticket(id, "payload")).toEqual({ payload: 1 });
  });

  test("a claim that meets a REPLACE never gets the old payload", async () => {
    const queue = newQueue();
    const { id } = await send(queue, 1);
    const run = await openTransaction(replicas.databaseUrl);
    await run(replaceFromSql, [queue, 2]);
    await run("set constraints all immediate");
    expect(await workOn(replicas.b).claim(queue)).toEqual([]);
    await run("commit");

    expect(await replicas.b.drain(queue, 9, 0, "id payload")).toEqual([{ id, payload: 2 }]);
  });

  test("a completion that meets a new successor lets it start", async () => {
    const [queue, work] = [newQueue(), workOn(replicas.b)];
    await send(queue, 1);
    const [{ lease }] = await work.claim(queue);
    const run = await openTransaction(replicas.databaseUrl);
    await run(replaceFromSql, [queue, 2]);
    await run("set constraints all immediate");
    const completing = work.complete([{ lease }]);
    await untilBlocked(replicas.databaseUrl);
    await run("commit");
    await completing;

    expect(await replicas.b.drain(queue, 9, 0, "payload")).toEqual([{ payload: 2 }]);
  });

  test("a successor from SQL comes after a holder that was created during its transaction", async () => {
    const [queue, work] = [await queueWith(replicas.a, { strictGroups: true }), workOn(replicas.b)];
    const run = await openTransaction(replicas.databaseUrl);
    await run(replaceFromSql.replace("key =>", "group_name => 'g', key =>"), [queue, 2]);
    await send(queue, 1, { group: "g" });
    const [{ lease }] = await work.claim(queue);
    await run("commit");
    await work.release([lease]);

    expect(await replicas.b.drain(queue, 9, 0, "payload")).toEqual([{ payload: 1 }, { payload: 2 }]);
  });

  test("SQL takes tags and metadata, and applies a transaction's replacements in order", async () => {
    const queue = newQueue();
    const run = await openTransaction(replicas.databaseUrl);
    await run(replaceFromSql, [queue, 1]);
    await run(
      `select ticketq.create_ticket(name => 't', queue => $1, key => 'k', payload => '2', on_duplicate => 'DEBOUNCE',
        delay_ms => 60000, max_delay_ms => 90000, tags => '{a,b}', metadata => $2)`,
      [queue, JSON.stringify({ trace: "\0" })],
    );
    await run("commit");

    expect(await replicas.b.list(queue, "SCHEDULED", "payload tags metadata")).toEqual([
      { payload: 2, tags: ["a", "b"], metadata: { trace: "\0" } },
    ]);
  });
});
