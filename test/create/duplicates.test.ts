import { expect, test } from "vitest";
import { names, newQueue } from "../support/api.ts";
import { clientOf } from "../support/clients.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { workOn } from "../support/leases.ts";
import { queueWith } from "../support/policies.ts";
import { hourMs } from "../support/scenes.ts";
import { everySecond, schedulesOn } from "../support/schedules.ts";
import { useReplicas } from "../support/servers.ts";
import { openTransaction, untilBlocked } from "../support/sessions.ts";

const replicas = useReplicas();
const keyed = { name: "keyed", key: "k" };
const create = async (queue: string, input: object = {}) =>
  (await replicas.b.create(queue, [{ ...keyed, ...input }], "id duplicate priority state runAt"))[0];

test("a key's holder takes the more urgent priority and the earlier time", async () => {
  const queue = await queueWith(replicas.a, {}, [{ name: "earlier" }]);
  const first = await create(queue, { delayMs: 60_000 });
  expect(first).toMatchObject({ duplicate: false, state: "SCHEDULED" });
  expect(await create(queue, { priority: -5 })).toMatchObject({
    id: first.id,
    duplicate: true,
    priority: -5,
    state: "WAITING",
  });
  expect(names(await replicas.a.drain(queue))).toEqual(["keyed", "earlier"]);
});

test("it keeps a priority that is not named, a time that is earlier, and its backoff", async () => {
  const queue = newQueue();
  const first = await create(queue, { priority: 5, runAt: "2040-01-01T00:00:00.000Z" });
  expect(await create(queue, { runAt: "2041-01-01T00:00:00Z" })).toEqual({ ...first, duplicate: true });
  expect(await create(queue, { runAt: "2039-01-01T00:00:00Z" })).toMatchObject({
    runAt: "2039-01-01T00:00:00.000Z",
  });
  await create(queue);
  const [{ lease }] = await workOn(replicas.a).claim(queue);
  await workOn(replicas.a).fail([{ lease, message: "no", retryInMs: hourMs }]);
  expect(await create(queue, { priority: 1 })).toMatchObject({ state: "SCHEDULED", priority: 1 });
});

test("a repeated requestId says again which were duplicates", async () => {
  const [client, queue] = [clientOf(replicas.a.url), newQueue()];
  const send = () => client.createTickets([keyed, keyed, { name: "plain" }], { queue, requestId: "r" });
  const first = await send();
  expect(first.map(({ duplicate }) => duplicate)).toEqual([false, true, false]);
  expect(await send()).toEqual(first);
});

test("a schedule's tick leaves the holder as it is", async () => {
  const queue = newQueue();
  const { id } = await create(queue, { priority: 5, delayMs: hourMs });
  const schedules = schedulesOn(replicas.a);
  await schedules.put(queue, everySecond, { ticket: { ...keyed, priority: -5 } });
  await expect.poll(async () => (await schedules.list())[0].lastRunAt).not.toBeNull();
  await schedules.remove(queue);
  expect(await workOn(replicas.a).ticket(id, "priority state")).toEqual({ priority: 5, state: "SCHEDULED" });
});

describeOnPostgres("a duplicate", () => {
  const fromSql = "select ticketq.create_ticket('keyed', $2, queue => $1, key => 'k', delay_ms => $3) as id";

  test.each(["stored", "made in the same transaction"])(
    "from SQL changes a holder %s, at the commit",
    async (holder) => {
      const queue = newQueue();
      const run = await openTransaction(replicas.databaseUrl);
      const [{ id }] = await (holder === "stored" ? replicas.sql : run)(fromSql, [queue, 5, hourMs]);
      expect(await run(fromSql, [queue, -5, null])).toEqual([{ id }]);
      await run("commit");
      expect(await replicas.a.list(queue, "WAITING", "id priority")).toEqual([{ id, priority: -5 }]);
      expect(await replicas.a.counts(queue)).toMatchObject({ waiting: 1, scheduled: 0 });
    },
  );

  test("from SQL adds nothing to a bounded queue, so it commits under repeatable read", async () => {
    const queue = await queueWith(replicas.a, { maxSize: 1 }, [{ ...keyed, delayMs: hourMs }]);
    const run = await openTransaction(replicas.databaseUrl, "repeatable read");
    await run(fromSql, [queue, -1, hourMs]);
    await run("commit");
    expect(await replicas.a.list(queue, "SCHEDULED", "priority")).toEqual([{ priority: -1 }]);
  });

  test("from SQL locks the holder before the keys of the transaction's new tickets, as the API does", async () => {
    const queue = newQueue();
    const id = Number.parseInt((await create(queue, { priority: 5 })).id.slice(-12), 16);
    const [user, other] = [
      await openTransaction(replicas.databaseUrl),
      await openTransaction(replicas.databaseUrl),
    ];
    await user(fromSql, [queue, 1, null]);
    await user("select ticketq.create_ticket('new', queue => $1, key => 'new')", [queue]);
    await other("select from ticketq.waiting where ticket_id = $1 for update", [id]);
    const committed = user("commit");
    await untilBlocked(replicas.databaseUrl);
    await other("select ticketq.acquire_keys(q, '{0}', '{new}') from ticketq.queues q where name = $1", [
      queue,
    ]);
    await other("rollback");
    await committed;
    expect(names(await replicas.a.list(queue))).toEqual(["new", "keyed"]);
  });

  test("waits for whoever is finishing the holder without taking the key first, which would deadlock", async () => {
    const queue = newQueue();
    const first = await create(queue, { priority: 5 });
    const run = await openTransaction(replicas.databaseUrl);
    const id = Number.parseInt(first.id.slice(-12), 16);
    await run("select from ticketq.waiting where ticket_id = $1 for update", [id]);
    const second = create(queue, { priority: 1 });
    await untilBlocked(replicas.databaseUrl);
    await run("select from ticketq.keys where ticket_id = $1 for update nowait", [id]);
    await run("select ticketq.purge_tickets($1, array[$2::bigint], '{WAITING}')", [queue, id]);
    await run("commit");
    expect(await second).toMatchObject({ duplicate: false, priority: 1 });
  });
});
