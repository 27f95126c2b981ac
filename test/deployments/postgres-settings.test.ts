import { Transform } from "node:stream";
import { expect, test } from "vitest";
import { describeOnPostgres, postgresUrl, query } from "../support/databases.ts";
import { configure } from "../support/policies.ts";
import { spawnReplica } from "../support/processes.ts";
import { startProxy } from "../support/proxy.ts";
import { newDatabaseEnv } from "../support/replica-processes.ts";
import { openTransaction, untilBlocked } from "../support/sessions.ts";

describeOnPostgres("a Postgres set up in its own way", () => {
  test.each([
    "timezone = 'Europe/Paris'",
    "datestyle = 'SQL, DMY'",
    "extra_float_digits = -5",
    "standard_conforming_strings = off",
  ])("changes nothing with %s", async (setting) => {
    const env = await newDatabaseEnv();
    await query(
      env.DATABASE_URL,
      `alter database ${new URL(env.DATABASE_URL).pathname.slice(1)} set ${setting}`,
    );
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
