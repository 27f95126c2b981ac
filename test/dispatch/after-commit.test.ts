import { Transform } from "node:stream";
import { expect, test } from "vitest";
import { type Data, newQueue } from "../support/api.ts";
import { clientOf, proxyTo } from "../support/clients.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { workOn } from "../support/leases.ts";
import { leasesOf, queueWith } from "../support/policies.ts";
import { spawnReplica } from "../support/processes.ts";
import { startProxy } from "../support/proxy.ts";
import { useReplicas } from "../support/servers.ts";
import { inputs, times } from "../support/tickets.ts";

describeOnPostgres("what has committed is never run again", () => {
  const replicas = useReplicas({ logLevel: "silent" });

  /** A replica whose connection to Postgres breaks as the first answer that holds a text arrives. */
  async function losingAnswerWith(text: string) {
    let lost = false;
    const proxy = await startProxy(
      replicas.databaseUrl,
      () =>
        new Transform({
          transform(chunk: Buffer, _, done) {
            // "D" starts a row and "Z" ends an answer, which has then committed.
            if (lost || !chunk.includes(text) || chunk.at(-6) !== "Z".charCodeAt(0)) return done(null, chunk);
            lost = true;
            proxy.cut();
          },
        }),
    );
    return spawnReplica({ DATABASE_URL: proxy.url });
  }

  test("a create with a repeated key needs no read after its commit", async () => {
    const queue = await queueWith(replicas.a, {}, [{ name: "holder", key: "k" }]);
    const statements: string[] = [];
    const proxy = await startProxy(
      replicas.databaseUrl,
      () =>
        new Transform({
          transform(chunk: Buffer, _, done) {
            statements.push(...(String(chunk).match(/ticketq\.(create|read)_tickets/g) ?? []));
            done(null, chunk);
          },
        }),
    );
    const replica = await spawnReplica({ DATABASE_URL: proxy.url });
    const created = await replica.create(
      queue,
      [{ name: "new" }, { name: "holder", key: "k" }],
      "duplicate state",
    );
    expect(created).toMatchObject([{ duplicate: false }, { duplicate: true, state: "WAITING" }]);
    expect(statements).toEqual(["ticketq.create_tickets"]);
  });

  test("creates whose key's holder is being purged all succeed", async () => {
    const [client, queue] = [clientOf(replicas.a.url), newQueue()];
    let running = true;
    const purging = (async () => {
      while (running) await workOn(replicas.b).purge(queue, { state: "WAITING", where: { key: "k" } });
    })();
    await times(8, async (n) => {
      for (let round = 0; round < 100; round++)
        await client.createTicket({ name: "x", key: n < 2 ? "k" : null }, { queue });
    }).finally(() => {
      running = false;
    });
    await purging;
    expect((await replicas.a.list(queue, "WAITING", "key")).filter(({ key }: Data) => !key)).toHaveLength(
      600,
    );
  });

  test("of merged creates whose answer was lost, only the one whose ticket has gone since fails", async () => {
    const queue = await queueWith(replicas.a, {}, [{ name: "holder", key: "k" }]);
    const proxy = await proxyTo(replicas.a.url);
    proxy.fault = "lose answer";
    proxy.afterLoss = () => workOn(replicas.b).purge(queue, { state: "WAITING", where: { key: "k" } });
    const client = clientOf(proxy.url);
    const settled = await Promise.allSettled(
      [{ name: "a" }, { name: "holder", key: "k" }, { name: "b" }].map((input) =>
        client.createTicket(input, { queue }),
      ),
    );
    const [a, b] = await replicas.a.list(queue, "WAITING", "id");
    expect(settled).toMatchObject([
      { value: a },
      { reason: { reason: "TICKETS_GONE", applied: true } },
      { value: b },
    ]);
  });

  test("a claim that went along with a create of unknown outcome is not made again", async () => {
    const [queue, replica] = [newQueue(), await losingAnswerWith("along")];
    const socket = replica.socket();
    const claim = (rest: string) =>
      socket.call(`mutation { claimTickets(queue: "${queue}", ${rest}) { ticket { name } } }`);
    const waiting = claim('waitMs: 15000, requestId: "r"').catch((error) => error.code);
    await claim("waitMs: 0");
    await replica.create(queue, inputs(2, "along")).catch(() => {});
    expect(await waiting).toBe("UNAVAILABLE");
    const repeat = `mutation { claimTickets(queue: "${queue}", requestId: "r") { ticket { name } } }`;
    expect(await replicas.a.call(repeat)).toEqual([{ ticket: { name: "along0" } }]);
    expect(await replicas.a.counts(queue)).toMatchObject({ claimed: 1, waiting: 1 });
  });

  test("a call that settles in two queues says so when only its first part was applied", async () => {
    const [good, bad] = [
      await queueWith(replicas.a, {}, inputs(1)),
      await queueWith(replicas.a, {}, inputs(1)),
    ];
    const work = workOn(replicas.a);
    const [first, second] = leasesOf([...(await work.claim(good)), ...(await work.claim(bad))]);
    await replicas.sql("alter table ticketq.failures add check (message <> 'cursed')");
    await expect(
      clientOf(replicas.a.url).failTickets([
        { ...first!, message: "no", retry: false },
        { ...second!, message: "cursed" },
      ]),
    ).rejects.toMatchObject({ applied: true });
    expect(await replicas.a.counts(good)).toMatchObject({ failed: 1 });
  });

  test("a batch that names one ticket twice does not repeat its first round when the second fails", async () => {
    const queue = await queueWith(replicas.a, {}, inputs(1));
    const [{ lease }] = await workOn(replicas.a).claim(queue);
    await replicas.sql(`alter table ticketq.leases add check (progress::text <> '"cursed"');
      create table reports (progress text);
      create function report() returns trigger language plpgsql as 'begin insert into public.reports values (new.progress); return new; end';
      create trigger report after update on ticketq.leases for each row execute function report()`);
    const socket = replicas.a.socket();
    await socket.call("{ __typename }");
    const extend = (progress: string) =>
      socket.call(
        `mutation { extendLeases(inputs: { lease: "${lease}", progress: "${progress}" }) { outcome } }`,
      );
    const settled = await Promise.allSettled([extend("fine"), extend("cursed")]);
    expect(settled.map(({ status }) => status)).toEqual(["fulfilled", "rejected"]);
    expect(await replicas.sql("select progress from reports")).toEqual([{ progress: '"fine"' }]);
  });
});
