import * as fc from "fast-check";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { withInstalledNames } from "../../src/db/installed-functions.ts";
import { newQueue } from "../support/api.ts";
import { clientOf, range } from "../support/clients.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { useReplicas } from "../support/servers.ts";

const priority = fc.integer({ min: -2, max: 20 });
const action = fc.oneof(
  fc.record({ create: fc.array(priority, { minLength: 1, maxLength: 40, size: "max" }) }),
  fc.record({ serve: fc.integer({ min: 1, max: 40 }), release: fc.boolean() }),
  fc.record({ reprioritize: fc.nat(), to: priority }),
  fc.constant({ storeStarts: true }),
  fc.constant({ startGeneration: true }),
);

const bands = [{ name: "all", maxPriority: 100, weight: 1 }];

describeOnPostgres("under an old snapshot", () => {
  const replicas = useReplicas();

  async function connection() {
    const client = new pg.Client(replicas.databaseUrl);
    await client.connect();
    onTestFinished(() => client.end());
    return client;
  }

  async function holdOldSnapshot() {
    await (await connection()).query("begin isolation level repeatable read; select 1");
    await replicas.sql(
      "do $$ begin for n in 1 .. 600 loop perform pg_current_xact_id(); commit; end loop; end $$",
    );
  }

  const generationOf = async (queue: string) =>
    Number(
      (
        await replicas.sql(
          `select generation from ticketq.generations join ticketq.queues on id = queue_id where name = '${queue}'`,
        )
      )[0]?.generation ?? 0,
    );

  /** It gives way to other calls, so it is tried until it has taken effect. */
  async function startGeneration(queue: string) {
    const before = await generationOf(queue);
    while ((await generationOf(queue)) === before)
      await replicas.sql(withInstalledNames(`select ticketq.start_generation('${queue}')`));
  }

  const waitingForLocks = () =>
    replicas.sql(
      "select from pg_stat_activity where datname = current_database() and wait_event = 'advisory'",
    );

  const inGroups = (count: number, groups: number) =>
    range(count).map((n) => ({ name: "t", priority: n % 10, group: `g${n % groups}` }));

  test.each([{}, { bands }, { groupConcurrency: 1000 }])(
    "a queue with %j loses no ticket, and keeps its order",
    async (settings) => {
      await holdOldSnapshot();
      const client = clientOf(replicas.a.url);

      const servesInOrder = fc.asyncProperty(
        fc.array(action, { minLength: 30, maxLength: 30 }),
        async (actions) => {
          const queue = newQueue();
          await client.configureQueue(queue, settings);
          let created = 0;
          const line: { id: string; priority: number; number: number }[] = [];
          for (const next of [
            { create: range(16) },
            { storeStarts: true },
            ...actions,
            { serve: 5000, release: false },
          ]) {
            if ("create" in next) {
              const inputs = next.create.map((priority, n) => ({ name: "t", priority, group: `g${n % 3}` }));
              for (const [n, { id }] of (await client.createTickets(inputs, { queue })).entries())
                line.push({ id, priority: next.create[n]!, number: created++ });
            } else if ("serve" in next) {
              line.sort((a, b) => a.priority - b.priority || a.number - b.number);
              const claims = await client.claimTickets({ queue, limit: next.serve });
              expect(claims.map(({ ticket }) => ticket.id)).toEqual(
                line.slice(0, next.serve).map(({ id }) => id),
              );
              await replicas.b.cursor(queue);
              const leases = claims.map(({ lease }) => lease);
              if (next.release) await client.releaseTickets(leases);
              else
                await client.completeTickets(
                  line.splice(0, next.serve).map((_, n) => ({ lease: leases[n]! })),
                );
            } else if ("reprioritize" in next) {
              const ticket = line[next.reprioritize % line.length];
              if (!ticket) continue;
              ticket.priority = next.to;
              await client.reprioritizeTickets({ queue, where: { ids: [ticket.id] }, priority: next.to });
            } else if ("startGeneration" in next) await startGeneration(queue);
            else await replicas.b.cursor(queue);
          }
        },
      );
      await fc.assert(servesInOrder, { numRuns: 8, seed: 19 });
      expect(
        await replicas.sql("select from ticketq.totals where cardinality(start_ranks) > 8"),
      ).not.toHaveLength(0);
    },
  );

  test("a new generation keeps counts, group limits and fair turns", async () => {
    const client = clientOf(replicas.a.url);
    async function serve(between: (queue: string) => Promise<void>) {
      const queue = newQueue();
      await client.configureQueue(queue, { ordering: "FAIR", groupConcurrency: 3 });
      await client.configureGroup(queue, "g0", { weight: 3 });
      const served: (string | null)[][] = [];
      const held: { lease: string }[] = [];
      for (const round of range(12)) {
        await client.createTickets(
          range(6).map((n) => ({ name: "t", group: `g${n % (2 + (round % 3))}` })),
          { queue },
        );
        await between(queue);
        const claims = await client.claimTickets({ queue, limit: 5 });
        served.push(claims.map(({ ticket }) => ticket.group));
        held.push(...claims.map(({ lease }) => ({ lease })));
        await between(queue);
        await client.completeTickets(held.splice(0, 2));
      }
      return { served, counts: (await client.queueStats(queue))?.counts };
    }
    const usual = await serve(async () => {});
    expect(usual.served.some((groups) => groups.length < 5)).toBe(true);
    expect(await serve(startGeneration)).toEqual(usual);
  });

  test("a lease from before a generation, and one from after it, both lapse", async () => {
    await holdOldSnapshot();
    const [client, queue] = [clientOf(replicas.a.url), newQueue()];
    await client.createTickets(inGroups(2, 2), { queue });
    await client.claimTickets({ queue, leaseMs: 500 });
    await startGeneration(queue);
    await client.claimTickets({ queue, leaseMs: 1 });
    await expect
      .poll(async () => (await client.queueStats(queue))?.counts)
      .toMatchObject({ waiting: 2, claimed: 0 });
  });

  test("a create from a transaction that began in an earlier generation is served", async () => {
    const [client, queue] = [clientOf(replicas.a.url), newQueue()];
    await client.configureQueue(queue, { ordering: "FAIR" });
    const transaction = await connection();
    await transaction.query("begin isolation level repeatable read; select 1");
    await startGeneration(queue);
    await transaction.query("select ticketq.create_ticket(name => 't', queue => $1)", [queue]);
    await transaction.query("commit");
    expect(await client.claimTickets({ queue })).toHaveLength(1);
  });

  test("a generation that starts while a change of settings waits loses no group", async () => {
    const [client, queue] = [clientOf(replicas.a.url), newQueue()];
    await client.configureQueue(queue, { ordering: "FAIR" });
    const [starter, configurer] = [await connection(), await connection()];
    const create = `select ticketq.create_tickets('${queue}', '{32768}', '{t}', null, null, array['{"group_name": "g"}'::json])`;
    await starter.query(
      withInstalledNames(
        `begin; ${create}; select pg_advisory_xact_lock(hashtextextended('${queue}', 7101))`,
      ),
    );
    const configuring = configurer.query(
      withInstalledNames(`select ticketq.lock_queue('${queue}', exclusive => true)`),
    );
    await expect.poll(waitingForLocks).not.toHaveLength(0);
    await starter.query(withInstalledNames(`select ticketq.start_generation('${queue}'); commit`));
    await configuring;
    expect(await generationOf(queue)).toBeGreaterThan(0);
    expect(await client.claimTickets({ queue })).toHaveLength(1);
  });

  test("a queue with too many groups to move stays in its generation, and is served as before", async () => {
    const [client, queue] = [clientOf(replicas.a.url), newQueue()];
    await client.configureQueue(queue, { ordering: "FAIR" });
    await client.createTickets(inGroups(5001, 5001), { queue });
    await replicas.sql(withInstalledNames(`select ticketq.start_generation('${queue}')`));
    expect(await generationOf(queue)).toBe(0);
    expect(await client.claimTickets({ queue, limit: 10_000 })).toHaveLength(5001);
  });

  test("a call waits for a generation to start, and is not refused", async () => {
    const queue = newQueue();
    await clientOf(replicas.a.url).configureQueue(queue, {});
    const [starter, writer] = [await connection(), await connection()];
    await starter.query(withInstalledNames(`begin; select ticketq.start_generation('${queue}')`));
    const locking = writer.query(withInstalledNames(`select name from ticketq.lock_queue('${queue}')`));
    await expect.poll(waitingForLocks).not.toHaveLength(0);
    await starter.query("commit");
    expect((await locking).rows).toEqual([{ name: queue }]);
  });

  test.each([{}, { groupConcurrency: 100 }, { ordering: "FAIR" as const }])(
    "a busy queue with %j starts generations by itself, and its claims then read few dead rows",
    async (settings) => {
      await holdOldSnapshot();
      const [client, queue] = [clientOf(replicas.a.url), newQueue()];
      await client.configureQueue(queue, settings);
      for (const _ of range(300)) {
        await client.createTickets(inGroups(30, 7), { queue });
        const claims = await client.claimTickets({ queue, limit: 30 });
        await client.completeTickets(claims.map(({ lease }) => ({ lease })));
      }
      await expect.poll(() => generationOf(queue)).toBeGreaterThan(0);
      await client.createTickets(inGroups(30, 7), { queue });
      await startGeneration(queue);

      const session = await connection();
      const indexReads = `select sum(pg_stat_get_xact_tuples_returned(oid))::integer as tuples from pg_class where relnamespace = 'ticketq'::regnamespace`;
      await session.query("begin");
      const claim = `select tickets from ticketq.claim_tickets('${queue}', '{30}', 1000000, null, null, '{1}', null, null)`;
      expect(JSON.parse((await session.query(withInstalledNames(claim))).rows[0].tickets)).toHaveLength(30);
      await session.query(withInstalledNames(claim));
      expect((await session.query(indexReads)).rows[0].tuples).toBeLessThan(500);
    },
  );
});
