import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildSchema, findBreakingChanges } from "graphql";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { type Api, apiAt, type Data } from "../support/api.ts";
import { createFolder, postgresUrl, query } from "../support/databases.ts";
import { buildFirstRelease, firstRelease, hasFirstRelease, mainOf } from "../support/first-release.ts";
import { withKey } from "../support/keys.ts";
import { workOn } from "../support/leases.ts";
import { claimed, configure, configureGroup, grouped, leasesOf, readQueue } from "../support/policies.ts";
import { spawnNode, spawnReplica } from "../support/processes.ts";
import { laterRelease } from "../support/releases.ts";
import { newDatabaseEnv } from "../support/replica-processes.ts";
import { schedulesOn } from "../support/schedules.ts";
import { openTransaction } from "../support/sessions.ts";
import { expectStock, stock } from "../support/stock.ts";
import { ids, inputs, times } from "../support/tickets.ts";

const spawnOld = (env: Record<string, string>) => spawnReplica(env, [], mainOf(firstRelease));

async function newFolderEnv() {
  const { path, drop } = await createFolder();
  onTestFinished(drop);
  return { TICKETQ_DATA_DIR: path };
}

const repeatable = `mutation {
  createTickets(queue: "once", requestId: "c", inputs: [{ name: "a", payload: { n: 1 } }, { name: "b", key: "k" }]) { id }
  drainTickets(queue: "once", requestId: "d", limit: 1) { id }
}`;

/** Takes tickets of a new queue through every operation that moves or reads them. */
async function useEverything(api: Api, queue: string): Promise<void> {
  const work = workOn(api);
  await configure(api, queue, { maxSize: 100, groupConcurrency: 9, rateLimit: { count: 100, perMs: 1000 } });
  const created = await api.create(queue, [...inputs(4), { name: "keyed", key: "k", group: "g" }]);
  const [done, failed, released] = leasesOf(await work.claim(queue, { limit: 3 }));
  await work.extend([done]);
  await work.complete([{ ...done, result: 1 }]);
  await work.fail([{ ...failed, message: "no", retry: false }]);
  await work.release([released.lease]);
  await work.requeue(queue, { state: "FAILED" });
  await work.cancel(queue, { where: { ids: ids(created).slice(-1) } });
  expect(await api.list(queue, "WAITING", "position failures { message }")).toHaveLength(3);
  expect(await api.drain(queue)).toHaveLength(3);
  expect(await work.ticket(created[0].id, "result")).toEqual({ result: 1 });
  expect(await readQueue(api, queue, "counts { drained } history(minutes: 1) { at }")).toMatchObject({
    counts: { drained: 3 },
  });
}

describe.skipIf(!hasFirstRelease || !postgresUrl)("release 0.1 [needs Postgres and git history]", () => {
  beforeAll(buildFirstRelease, 600_000);

  test.each([
    ["embedded folder", "SIGTERM", newFolderEnv],
    ["embedded folder", "SIGKILL", newFolderEnv],
    ["Postgres database", "SIGTERM", newDatabaseEnv],
  ] as const)("its %s opens whole after %s", async (_, signal, newEnv) => {
    const env = await newEnv();
    const old = await spawnOld(env);
    const kept = await stock(old);
    const first = await apiAt(old.url, kept.secret).result(repeatable);
    old.child.kill(signal);
    await old.exited;

    const api = apiAt((await spawnReplica(env)).url, kept.secret);
    expect(first.errors).toBeUndefined();
    expect(await api.result(repeatable)).toEqual(first);
    expect(await workOn(api).extend([{ lease: kept.lease }])).toMatchObject([{ outcome: "OK" }]);
    await expectStock(api, kept);
  });

  test("its replica answers every call while this release migrates beside it, and afterwards", async () => {
    const env = await newDatabaseEnv();
    const old = await spawnOld(env);
    const after = await old.cursor("shared");
    const events = old
      .socket()
      .subscribe(`subscription { ticketEvents(queue: "shared", after: "${after}") { kind } }`);
    let rounds = 0;
    let running = true;
    const load = times(6, async () => {
      while (running) await useEverything(old, `load${rounds++}`);
    });
    const moreRounds = (goal = rounds + 30) =>
      Promise.race([load, expect.poll(() => rounds).toBeGreaterThan(goal)]);

    await moreRounds();
    const current = await Promise.race([spawnReplica(env), load as Data]);
    await moreRounds();
    running = false;
    await load;

    await useEverything(current, "current");
    await current.create("shared", inputs(1));
    expect(await workOn(current).complete(leasesOf(await workOn(old).claim("shared")))).toMatchObject([
      { outcome: "OK" },
    ]);
    await expect
      .poll(() => events.values.map(({ kind }) => kind))
      .toEqual(["CREATED", "CLAIMED", "COMPLETED"]);
    expect(old.logs.filter(({ level }) => level >= 40)).toEqual([]);

    // It can also be started again, as a rollback would.
    await useEverything(await spawnOld(env), "restarted");
  });

  test("of the schedules that its file no longer lists, the upgrade removes only those that the file made", async () => {
    const env = {
      ...(await newDatabaseEnv()),
      TICKETQ_CONFIG: join((await newFolderEnv()).TICKETQ_DATA_DIR, "ticketq.yaml"),
    };
    const entry = '{ cron: "@yearly", ticket: { name: t, payload: "\\0" } }';
    await writeFile(env.TICKETQ_CONFIG, `schedules: { left: ${entry}, remade: ${entry} }`);
    await schedulesOn(await spawnOld(env)).put("remade", "@monthly");
    await writeFile(env.TICKETQ_CONFIG, "schedules:");
    expect(await schedulesOn(await spawnReplica(env)).list()).toMatchObject([{ name: "remade" }]);
  });

  test("its replica goes on working with a role that was granted only the tables of its day", async () => {
    const env = await newDatabaseEnv();
    const role = new URL(env.DATABASE_URL).pathname.slice(1);
    await spawnNode([mainOf(firstRelease), "migrate"], env).exited;
    await query(
      env.DATABASE_URL,
      `create role ${role} login password 'p'; grant usage on schema ticketq to ${role};
      grant all on all tables in schema ticketq to ${role}; grant all on all sequences in schema ticketq to ${role}`,
    );
    await spawnReplica(env);
    const DATABASE_URL = Object.assign(new URL(env.DATABASE_URL), { username: role, password: "p" }).href;
    await useEverything(await spawnOld({ DATABASE_URL }), "q");

    // The functions that let it do so are of no use to a role that may only create tickets.
    await query(env.DATABASE_URL, `create role ${role}_user; grant usage on schema ticketq to ${role}_user`);
    const rights = await query(
      env.DATABASE_URL,
      `select has_function_privilege('${role}_user', oid, 'execute') as may from pg_proc where proname in ('take_from_line', 'log_move', 'position_changes', 'spend_tokens')`,
    );
    expect(rights).toEqual(Array(4).fill({ may: false }));
  });

  test("a change of settings on either release outlasts a migration that adds a column to the queues", async () => {
    const env = await newDatabaseEnv();
    const replicas = [await spawnOld(env), await spawnReplica(env)];
    const run = await openTransaction(env.DATABASE_URL);
    await run("alter table ticketq.queues add later integer");
    const changes = Promise.all(replicas.map((replica, n) => configure(replica, `q${n}`, { maxSize: 5 })));
    const arrived = `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock' and query like '%lock\\_queue%'`;
    await expect.poll(async () => (await query(env.DATABASE_URL, arrived)).length).toBeGreaterThan(0);
    await run(`insert into ticketq.migrations values ('later', to_json(clock_timestamp()) #>> '{}'); commit`);
    expect(await changes).toMatchObject(Array(2).fill({ settings: { maxSize: 5 } }));
  });

  test("its create_ticket is replaced, and who may call it stays as it was", async () => {
    const env = await newDatabaseEnv();
    const role = new URL(env.DATABASE_URL).pathname.slice(1);
    const sql = (text: string) => query(env.DATABASE_URL, text);
    await spawnNode([mainOf(firstRelease), "migrate"], env).exited;
    await sql(`create role ${role}_in; create role ${role}_out; revoke execute on function ticketq.create_ticket from public;
      grant execute on function ticketq.create_ticket to ${role}_in;
      create function public.bound() returns uuid return ticketq.create_ticket('bound')`);
    const api = await spawnReplica(env);
    await sql("select ticketq.create_ticket('direct'), public.bound()");
    expect(await api.list("default")).toMatchObject([{ name: "direct" }, { name: "bound" }]);
    for (const name of ["create_ticket", "create_ticket_batch", "complete_ticket"]) {
      const may = (suffix: string) =>
        `has_function_privilege('${role}_${suffix}', 'ticketq.${name}'::regproc, 'execute') as "${suffix}"`;
      expect(await sql(`select ${may("in")}, ${may("out")}`), name).toEqual([{ in: true, out: false }]);
    }
  });

  test("a role that was granted the schema may still create tickets, and one that may read everything may not", async () => {
    const env = await newDatabaseEnv();
    const role = new URL(env.DATABASE_URL).pathname.slice(1);
    const sql = (text: string) => query(env.DATABASE_URL, text);
    await spawnNode([mainOf(firstRelease), "migrate"], env).exited;
    await sql(
      `create role ${role}_app; grant usage on schema ticketq to ${role}_app; create role ${role}_reader in role pg_read_all_data`,
    );
    const api = await spawnReplica(env);
    await sql(`set role ${role}_app; select ticketq.create_ticket('app')`);
    await expect(
      sql(`set role ${role}_reader; select ticketq.create_ticket('reader')`),
    ).rejects.toMatchObject({ code: "42501" });
    expect(await api.list("default")).toMatchObject([{ name: "app" }]);
  });

  test("a rate limit holds across the upgrade, and over both releases together", async () => {
    const env = await newDatabaseEnv();
    const old = await spawnOld(env);
    await configure(old, "q", { rateLimit: { count: 6, perMs: 2 ** 31 - 1 } });
    await old.create("q", inputs(20));
    const taken = [await old.drain("q", 2)];
    const current = await spawnReplica(env);
    for (const replica of [current, old, current, old]) taken.push(await replica.drain("q", 2));
    expect(taken.map(({ length }) => length)).toEqual([2, 2, 2, 0, 0]);
  });

  test("a group limit holds across the upgrade, and over both releases together", async () => {
    const env = await newDatabaseEnv();
    const old = await spawnOld(env);
    await configure(old, "q", { groupConcurrency: 1 });
    await old.create("q", [...grouped("x1 x2 x3"), { name: "free1" }]);
    let held = await workOn(old).claim("q");
    const current = await spawnReplica(env);
    const served: string[] = [];
    for (const [n, replica] of [current, old, current, old].entries()) {
      const other = replica === old ? current : old;
      await other.create("q", [...grouped(`y${n}`), { name: "free" }]);
      await workOn(other).complete(leasesOf(held));
      held = await workOn(replica).claim("q", { limit: 9 });
      served.push(claimed(held).join(" "));
      expect(await workOn(other).claim("q")).toEqual([]);
    }
    expect(served).toEqual(["x2 free1 y0 free", "x3 y1 free", "y2 free", "y3 free"]);
  });

  test("it can lift a group limit and set it again", async () => {
    const env = await newDatabaseEnv();
    const old = await spawnOld(env);
    const current = await spawnReplica(env);
    await configure(old, "q", { groupConcurrency: 1 });
    await old.create("q", grouped("w1 x1 y1 y2"));
    await workOn(current).claim("q");
    await configure(old, "q", {}, ["GROUP_CONCURRENCY"]);
    await old.drain("q", 1);
    await configure(old, "q", { groupConcurrency: 1 });
    expect([claimed(await workOn(current).claim("q")), await workOn(old).claim("q")]).toEqual([["y1"], []]);
  });

  test("what it would get wrong is refused while it runs, and shuts it out afterwards", async () => {
    const env = { ...(await newDatabaseEnv()), TICKETQ_ADMIN_KEY: "owner" };
    const old = await spawnOld(env);
    const api = apiAt((await spawnReplica(env)).url, "owner");
    await api.create("q", grouped("x1"));
    const [{ lease }] = await workOn(api).claim("q");
    const limitedKey = () => withKey(api, { roles: ["VIEWER"], groups: ["y"] });
    for (const use of [
      ...[
        { ordering: "FAIR" },
        { strictGroups: true },
        { timeoutMs: 1 },
        { groupMaxSize: 1 },
        { groupRateLimit: { count: 1, perMs: 1 } },
      ].map((settings) => () => configure(api, "q", settings)),
      ...["GROUP", "QUEUE"].map((scope) => () => workOn(api).release([lease], 1000, scope)),
      () => configureGroup(api, "q", "x", { paused: true }),
      ...[{ timeoutMs: 1 }, { ttlMs: 1 }].flatMap((rest) => [
        () => api.create("q", [{ name: "t", ...rest }]),
        () =>
          api.call(
            'mutation ($ticket: TicketTemplateInput!) { putSchedule(name: "s", cron: "@yearly", ticket: $ticket) { name } }',
            { ticket: { name: "t", ...rest } },
          ),
      ]),
      limitedKey,
    ])
      await expect(use()).rejects.toThrow("runs ticketq 0.1.0");

    // A replica that was frozen while the key was made does not take it for an unlimited one.
    old.child.kill("SIGSTOP");
    await expect.poll(() => api.call("{ cluster { replicas { id } } }")).toMatchObject({ replicas: [{}] });
    const { secret } = await limitedKey();
    old.child.kill("SIGCONT");
    await expect(apiAt(old.url, secret).list("q", "CLAIMED")).rejects.toMatchObject({
      code: "UNAUTHENTICATED",
    });
  });

  test("its client and command line work against this release", async () => {
    const { url } = await spawnReplica(await newDatabaseEnv());
    const { createClient } = await import(pathToFileURL(join(firstRelease, "dist/client/node.js")).href);
    const client = createClient({ url });
    onTestFinished(() => client.close());
    const events = client.ticketEvents({ queue: "q", after: await client.eventCursor("q") });
    const pool = client.work("q", ({ payload }: Data) => payload * 2);
    const { id } = await client.createTicket({ name: "double", payload: 21 }, { queue: "q" });
    expect(await client.result(id)).toBe(42);
    expect((await events.next()).value).toMatchObject({ kind: "CREATED", ticketId: id });
    await pool.stop();

    const settled = await Promise.allSettled(
      ["good", ""].map((name) => client.createTicket({ name }, { queue: "q" })),
    );
    expect(settled.map(({ status }) => status)).toEqual(["fulfilled", "rejected"]);
    expect(await client.purgeTickets({ queue: "q", state: "WAITING", where: {} })).toMatchObject({
      count: 1,
    });

    // This is the one intended break: it sends an empty variable to mean all.
    await expect(client.purgeTickets({ queue: "q", state: "WAITING" })).rejects.toThrow("where has no value");

    for (const line of [
      "create a",
      "create b",
      "cancel --state waiting",
      "requeue --state cancelled",
      "list",
      `show ${id}`,
      "stats",
      "pause",
      "resume",
      "drain",
    ]) {
      const ran = await spawnNode([mainOf(firstRelease), ...line.split(" ")], { TICKETQ_URL: url }).exited;
      expect(ran, line).toMatchObject({ code: 0 });
    }
    expect((await client.queue()).counts).toMatchObject({ drained: 2 });
  });

  test("schema.graphql has no breaking change", async () => {
    const read = async (path: string | URL) => buildSchema(await readFile(path, "utf8"));
    const before = await read(join(firstRelease, "schema.graphql"));
    expect(findBreakingChanges(before, await read(new URL("../../schema.graphql", import.meta.url)))).toEqual(
      [],
    );
  });

  test("a feature that it would get wrong waits until it has gone, and then shuts it out", async () => {
    const env = await newDatabaseEnv();
    const old = await spawnOld(env);
    const current = await spawnReplica(env);
    const use = () => schedulesOn(current).put("quarters", "0/15 * * * *");
    await expect(use()).rejects.toThrow(`The replica at ${new URL(old.url).host} runs ticketq 0.1.0`);

    // A frozen replica counts as gone once its registration lapses, so it must do no harm when it wakes.
    old.child.kill("SIGSTOP");
    await expect.poll(use).toBeTruthy();
    old.child.kill("SIGCONT");
    await expect(old.create("q", inputs(1))).rejects.toMatchObject({ code: "UNAVAILABLE" });
    await expect(spawnOld(env)).rejects.toThrow("This database needs ticketq 0.2.0 or later");
    expect(await current.create("q", inputs(1))).toHaveLength(1);
  });

  test("it is refused by a database that this release made", async () => {
    const env = await newDatabaseEnv();
    await spawnReplica(env);
    await expect(spawnOld(env)).rejects.toThrow("This database needs ticketq 0.2.0 or later");
  });

  test("its functions are dropped two releases later", async () => {
    const env = await newDatabaseEnv();
    await spawnNode([mainOf(firstRelease), "migrate"], env).exited;
    const current = await spawnReplica(env);
    await spawnNode([await laterRelease("0.3.0"), "migrate"], env).exited;
    const plainNames = `
      select proname as name from pg_proc where pronamespace = 'ticketq'::regnamespace and proname !~ '_[0-9a-f]{8}$'
      union select viewname from pg_views where schemaname = 'ticketq' and viewname !~ '_[0-9a-f]{8}$' order by 1`;
    expect((await query(env.DATABASE_URL, plainNames)).map(({ name }) => name)).toEqual([
      "admit_arrivals",
      "check_replica",
      "complete_ticket",
      "create_ticket",
      "create_ticket_batch",
      "ticket_details",
    ]);
    await useEverything(current, "q");
  });
});
