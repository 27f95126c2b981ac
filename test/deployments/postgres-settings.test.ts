import { Transform } from "node:stream";
import { expect, test } from "vitest";
import { names } from "../support/api.ts";
import { describeOnPostgres, postgresUrl, query } from "../support/databases.ts";
import { configure } from "../support/policies.ts";
import { runCommand, spawnReplica } from "../support/processes.ts";
import { startProxy } from "../support/proxy.ts";
import { newDatabaseEnv } from "../support/replica-processes.ts";
import { openTransaction, untilBlocked } from "../support/sessions.ts";

const setForDatabase = ({ DATABASE_URL }: { DATABASE_URL: string }, setting: string) =>
  query(postgresUrl!, `alter database ${new URL(DATABASE_URL).pathname.slice(1)} set ${setting}`);

describeOnPostgres("a Postgres set up in its own way", () => {
  test.each([
    "timezone = 'Europe/Paris'",
    "datestyle = 'SQL, DMY'",
    "extra_float_digits = -5",
    "standard_conforming_strings = off",
  ])("changes nothing with %s", async (setting) => {
    const env = await newDatabaseEnv();
    await setForDatabase(env, setting);
    const replica = await spawnReplica(env);
    await configure(replica, "q", { ordering: "PAYLOAD", payloadPath: ["n"] });
    const tickets = [
      { name: "a", deadline: "0001-01-01T00:00:00.000Z", payload: { n: 1.0000000000001, text: "\0" } },
      { name: "b", deadline: "9999-12-31T23:59:59.999Z", payload: { n: 1.0000000000002, text: "C:\\udb" } },
      { name: "c", deadline: "1970-01-01T00:00:00.000Z", payload: { text: "C:\\udb", n: 2 } },
    ];
    await replica.create("q", tickets.toReversed());

    const page =
      'query ($after: String) { tickets(queue: "q", first: 1, after: $after) { nodes { name } pageInfo { endCursor } } }';
    const after = (await replica.call(page)).pageInfo.endCursor;
    expect((await replica.call(page, { after })).nodes).toEqual([{ name: "b" }]);
    expect(await replica.drain("q", 3, 0, "name deadline payload")).toEqual(tickets);
  });

  test.each([
    ["local", "on"],
    ["remote_write", "on"],
    ["on", "on"],
    ["remote_apply", "remote_apply"],
  ])("with synchronous_commit = %s commits with %s, which no reload can change", async (given, used) => {
    const env = await newDatabaseEnv();
    await setForDatabase(env, `synchronous_commit = ${given}`);
    const replica = await spawnReplica(env);
    await query(
      env.DATABASE_URL,
      `create function seen() returns text language sql as $$ select setting || ' ' || source from pg_settings where name = 'synchronous_commit' $$;
      alter table ticketq.tickets add seen text default public.seen()`,
    );
    await replica.create("q", [{ name: "x" }]);
    expect(await query(env.DATABASE_URL, "select seen from ticketq.tickets")).toEqual([
      { seen: `${used} session` },
    ]);
  });

  test("may switch the login to another role, and a create still waits out a long lock", async () => {
    const { DATABASE_URL: url } = await newDatabaseEnv();
    const name = new URL(url).pathname.slice(1);
    await query(
      url,
      `create role ${name}_owner; create role ${name} login password 'p' in role ${name}_owner;
      alter role ${name} set role ${name}_owner; create schema ticketq authorization ${name}_owner`,
    );
    const replica = await spawnReplica({
      DATABASE_URL: Object.assign(new URL(url), { username: name, password: "p" }).href,
    });
    const run = await openTransaction(url);
    await run("lock ticketq.tickets");
    const [created] = await Promise.all([
      replica.create("q", [{ name: "x" }]),
      run("select pg_sleep(4.5); commit"),
    ]);
    expect(created).toHaveLength(1);
  });

  test("may have a statement_timeout, whose error says that nothing changed, and is logged", async () => {
    const env = await newDatabaseEnv();
    await runCommand(["migrate"], env);
    await setForDatabase(env, "statement_timeout = '500ms'");
    const replica = await spawnReplica(env);
    const run = await openTransaction(env.DATABASE_URL);
    await run("lock ticketq.tickets");
    const { errors } = await replica.result('mutation { createTicket(input: { name: "x" }) { id } }');
    expect(errors).toMatchObject([
      {
        message: expect.stringContaining("Nothing was changed"),
        extensions: { reason: "STATEMENT_TIMEOUT", applied: false },
      },
    ]);
    await expect.poll(() => replica.output.stdout).toContain("statement timeout");
  });

  test("may turn read-only, which /readyz and the metrics show until it is over", async () => {
    const env = await newDatabaseEnv();
    const replica = await spawnReplica(env);
    const get = (path: string) => fetch(new URL(path, replica.url));
    const health = async () => [
      (await get("/readyz")).status,
      /^ticketq_database_up (\d)/m.exec(await (await get("/metrics")).text())?.[1],
    ];
    await setForDatabase(env, "default_transaction_read_only = on");
    await query(postgresUrl!, "select pg_terminate_backend(pid) from pg_stat_activity where datname = $1", [
      new URL(env.DATABASE_URL).pathname.slice(1),
    ]);
    await expect
      .poll(
        async () =>
          (await replica.result('mutation { createTicket(input: { name: "x" }) { id } }')).errors?.[0]
            .extensions,
      )
      .toMatchObject({ reason: "DATABASE_READ_ONLY", applied: false });
    expect(await health()).toEqual([503, "0"]);
    await setForDatabase(env, "default_transaction_read_only = off");
    await expect.poll(health).toEqual([200, "1"]);
  });

  test("may have come by logical replication, which leaves its sequences behind", async () => {
    const env = await newDatabaseEnv();
    const before = await spawnReplica(env);
    await before.create("old", [{ name: "first" }, { name: "second" }]);
    before.child.kill();
    await before.exited;
    // Changes with ids below a queue's generation would never be counted.
    await query(
      env.DATABASE_URL,
      "select setval('ticketq.changes_id_seq', 500), ticketq.start_generation('old')",
    );
    await query(
      env.DATABASE_URL,
      "select setval(schemaname || '.' || sequencename, 1, false) from pg_sequences",
    );
    const replica = await spawnReplica(env);
    for (const queue of ["old", "new"]) await replica.create(queue, [{ name: "third" }]);
    expect(await replica.counts("old")).toMatchObject({ waiting: 3 });
    expect(names(await replica.drain("old"))).toEqual(["first", "second", "third"]);
    expect(replica.logs).toContainEqual(expect.objectContaining({ sequence: "ticketq.ticket_ids" }));
    expect((await spawnReplica(env)).logs.filter(({ sequence }) => sequence)).toEqual([]);
  });

  test("may word its errors in another language", async () => {
    const german = () =>
      new Transform({
        transform: (chunk, _, done) =>
          done(null, Buffer.from(chunk.toString("latin1").replaceAll("SERROR\0", "SFEHLR\0"), "latin1")),
      });
    const proxy = await startProxy((await newDatabaseEnv()).DATABASE_URL, german);
    const replica = await spawnReplica({ DATABASE_URL: proxy.url });
    await configure(replica, "q", { maxSize: 1 });
    await replica.create("q", [{ name: "first" }]);
    await expect(replica.create("q", [{ name: "second" }])).rejects.toMatchObject({ code: "QUEUE_FULL" });
  });

  test("may sort names its own way, and a commit still locks queues in the replicas' order", async () => {
    const { DATABASE_URL: url } = await newDatabaseEnv();
    const name = new URL(url).pathname.slice(1);
    await query(postgresUrl!, `drop database ${name}`);
    await query(
      postgresUrl!,
      `create database ${name} template template0 locale_provider icu icu_locale 'en-US'`,
    );
    const replica = await spawnReplica({ DATABASE_URL: url });
    const queues = ["audit", "Billing"].sort();
    for (const queue of queues) await configure(replica, queue, { maxSize: 100 });

    const [user, other] = [await openTransaction(url), await openTransaction(url)];
    const hold = "select ticketq.lock_limits(q) from ticketq.queues q where name = $1";
    await user("select ticketq.create_ticket('x', queue => q) from unnest($1::text[]) q", [queues]);
    await other(hold, [queues[0]]);
    const committed = user("commit");
    await untilBlocked(url);
    await other(hold, [queues[1]]);
    await other("commit");
    await committed;
    for (const queue of queues) expect(await replica.counts(queue)).toMatchObject({ waiting: 1 });
  });
});
