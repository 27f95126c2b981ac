import { expect, test } from "vitest";
import { type Api, type Data, names } from "../support/api.ts";
import { describeOnPostgres, query } from "../support/databases.ts";
import { withKey } from "../support/keys.ts";
import { workOn } from "../support/leases.ts";
import { leasesOf } from "../support/policies.ts";
import { spawnReplica } from "../support/processes.ts";
import { newDatabaseEnv } from "../support/replica-processes.ts";
import { eventsAfter } from "../support/scenes.ts";
import { openTransaction, untilBlocked } from "../support/sessions.ts";
import { ids, inputs, times } from "../support/tickets.ts";

const smallHeap = { NODE_OPTIONS: "--max-old-space-size=128" };
const statusOf = async ({ url }: Api, path: string) => (await fetch(new URL(path, url))).status;
const subscribers = async ({ url }: Api) =>
  Number(/^ticketq_subscribers (\d+)/m.exec(await (await fetch(new URL("/metrics", url))).text())?.[1]);

describeOnPostgres("one caller does not hurt the rest", () => {
  // A lock makes each of these calls as slow as the test needs, whatever the machine.
  test.each([
    ["history", '{ queue(name: "big") { history(minutes: 60) { at } } }', "lock ticketq.minutes"],
    ["topGroups", '{ queue(name: "big") { topGroups { group } } }', "lock ticketq.group_totals"],
    ["schedules", "{ schedules { name } }", "lock ticketq.schedules"],
    [
      "cancels",
      'mutation { cancelTickets(queue: "big", state: WAITING, where: { name: "t0" }) { count } }',
      "select from ticketq.waiting for update",
    ],
    [
      "cache writes",
      'mutation { putCacheEntry(key: "k", value: 1) { key } }',
      "select from ticketq.epochs for update",
    ],
  ])(
    "600 slow %s from one key leave room for another key's calls, and for /readyz",
    async (_, slow, lock) => {
      const env = await newDatabaseEnv();
      const owner = await spawnReplica({ ...env, TICKETQ_ADMIN_KEY: "admin" });
      await owner.create("big", inputs(1));
      const socket = (await withKey(owner, { roles: ["ADMIN"] })).socket();
      const run = await openTransaction(env.DATABASE_URL);
      await run(lock);
      const flood = times(600, () => socket.call(slow));
      await socket.call("{ __typename }");
      await untilBlocked(env.DATABASE_URL, 2);

      await owner.create("small", inputs(2));
      await workOn(owner).complete(leasesOf(await workOn(owner).claim("small")));
      expect(names(await owner.list("small"))).toEqual(["t1"]);
      expect(await statusOf(owner, "/readyz")).toBe(200);
      await run("commit");
      expect(await flood).toHaveLength(600);
    },
  );

  test("calls whose callers left while they waited for a turn are not kept", async () => {
    const env = await newDatabaseEnv();
    const replica = await spawnReplica({ ...env, ...smallHeap });
    const run = await openTransaction(env.DATABASE_URL);
    await run("lock ticketq.schedules");
    const held = times(2, () => replica.call("{ schedules { name } }"));
    await untilBlocked(env.DATABASE_URL, 3);
    const put =
      'mutation ($payload: JSON) { putSchedule(name: "s", cron: "@daily", ticket: { name: "t", payload: $payload }) { name } }';
    const payload = "x".repeat(1_000_000);
    for (let round = 0; round < 40; round++)
      await times(5, () => replica.call(put, { payload }, AbortSignal.timeout(120)).catch(() => {}));
    expect(await statusOf(replica, "/healthz")).toBe(200);
    await run("commit");
    expect(await held).toEqual([[], []]);
  });

  test("an answer may not hold every queue's whole history", async () => {
    const env = await newDatabaseEnv();
    const replica = await spawnReplica({ ...env, ...smallHeap });
    await query(
      env.DATABASE_URL,
      "select ticketq.lock_queue('q' || n, true) from generate_series(1, 1000) n",
    );
    const history = (minutes: number) => replica.call(`{ queues { history(minutes: ${minutes}) { at } } }`);
    await expect(history(1440)).rejects.toThrow("Ask for fewer queues or minutes");
    expect(await history(60)).toHaveLength(1000);
  });

  test.each(["live", "resuming"])(
    "a batch goes to many %s subscribers on a small heap, between other calls",
    async (when) => {
      const replica = await spawnReplica({ ...(await newDatabaseEnv()), ...smallHeap });
      await replica.create("q", inputs(1));
      const after = await replica.cursor("q");
      const create = () => replica.create("q", inputs(1000));
      const early = when === "resuming" ? await create() : undefined;
      const sockets = Array.from({ length: 50 }, replica.socket);
      const subscription = `subscription { ticketEvents(queue: "q", after: "${after}") { ticketId ticket { name } } }`;
      const streams = Array.from({ length: 400 }, (_, n) => sockets[n % 50]!.subscribe(subscription));
      const delivered = () => streams.reduce((sum, { values }) => sum + values.length, 0);
      if (!early) await expect.poll(() => subscribers(replica)).toBe(400);
      const created = early ?? (await create());

      await expect.poll(delivered, { interval: 1 }).toBeGreaterThan(0);
      expect(await statusOf(replica, "/healthz")).toBe(200);
      expect(delivered()).toBeLessThan(400_000);
      await expect.poll(delivered, { timeout: 50_000, interval: 200 }).toBe(400_000);
      const expected = JSON.stringify(
        created.map(({ id, name }: Data) => ({ ticketId: id, ticket: { name } })),
      );
      expect(streams.filter(({ values }) => JSON.stringify(values) !== expected)).toHaveLength(0);
    },
  );

  test("a large payload is held once for all its subscribers", async () => {
    const replica = await spawnReplica({ ...(await newDatabaseEnv()), ...smallHeap });
    const after = await replica.cursor("q");
    const socket = replica.socket();
    const lengths: number[] = [];
    const query = `subscription { ticketEvents(queue: "q", after: "${after}") { ticket { payload } } }`;
    const next = ({ data }: Data) => lengths.push(data.ticketEvents.ticket.payload.length);
    for (let n = 0; n < 400; n++) socket.client.subscribe({ query }, { next, error() {}, complete() {} });
    await expect.poll(() => subscribers(replica)).toBe(400);
    await replica.create("q", [{ name: "large", payload: "é".repeat(500_000) }]);
    await replica.create("other", inputs(1));
    await expect.poll(() => lengths, { timeout: 50_000, interval: 200 }).toEqual(Array(400).fill(500_000));
  });

  test("subscribers share a result only if they select the same", async () => {
    const replica = await spawnReplica(await newDatabaseEnv());
    const after = await replica.cursor("q");
    const conditional = (byDefault: boolean, variables?: Record<string, unknown>) =>
      replica.socket().subscribe(
        `subscription ($named: Boolean = ${byDefault}) { ticketEvents(queue: "q", after: "${after}") { ...f } }
        fragment f on TicketEvent { kind ticket @include(if: $named) { name } }`,
        variables,
      );
    const streams = [
      conditional(true),
      conditional(false),
      conditional(false, { named: true }),
      eventsAfter(replica, "q", after, "kind: ticketId"),
    ];
    await expect.poll(() => subscribers(replica)).toBe(4);
    const [id] = ids(await replica.create("q", inputs(1)));
    const [bare, named] = [{ kind: "CREATED" }, { kind: "CREATED", ticket: { name: "t0" } }];
    await expect
      .poll(() => streams.map(({ values }) => values[0]))
      .toEqual([named, bare, named, { kind: id }]);
  });
});
