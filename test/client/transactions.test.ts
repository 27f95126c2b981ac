import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import pg from "pg";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import type { Job, TicketInput, Transaction } from "../../src/client/node.ts";
import { type Data, names, newQueue } from "../support/api.ts";
import { clientOf, range } from "../support/clients.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { libraries } from "../support/orms.ts";
import { expectCountsToMatchLists } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";

describeOnPostgres("a user's transaction", () => {
  const replicas = useReplicas();
  beforeAll(() => replicas.sql("create table notes (queue text)"));

  function scene(library: keyof typeof libraries = "pg") {
    const [pool, queue] = [new pg.Pool({ connectionString: replicas.databaseUrl }), newQueue()];
    onTestFinished(() => pool.end());
    return {
      pool,
      queue,
      client: clientOf(replicas.a.url),
      transact: libraries[library](pool),
      note: (transaction: Transaction) => transaction.query("insert into notes values ($1)", [queue]),
      notes: async () => (await replicas.sql("select from notes where queue = $1", [queue])).length,
    };
  }

  describe.each(["pg", "Kysely", "Drizzle"] as const)("of %s", (library) => {
    test("holds tickets that exist only once it commits", async () => {
      const { client, queue, transact } = scene(library);
      const undone = transact(async (transaction) => {
        await client.createTicket({ name: "undone" }, { queue, transaction });
        throw new Error("changed my mind");
      });
      await expect(undone).rejects.toThrow("changed my mind");

      const payload = { text: "it's $1 \\ \0 😀", snake_case: [0.1] };
      const created = await transact(async (transaction) => {
        const one = await client.createTicket({ name: "a", payload, key: "k" }, { queue, transaction });
        expect(await client.ticket(one.id)).toBeNull();
        return [
          one,
          ...(await client.createTickets([{ name: "a", payload, key: "k" }, { name: "b" }], {
            queue,
            transaction,
          })),
        ];
      });
      expect(created.map(({ duplicate }) => duplicate)).toEqual([false, true, false]);
      expect(await client.drainTickets({ queue })).toMatchObject([
        { id: created[1]!.id, payload },
        { id: created[2]!.id },
      ]);

      const refused = transact((transaction) =>
        client.createTicket({ name: "n", delayMs: -1 }, { queue, transaction }),
      );
      await expect(refused).rejects.toMatchObject({
        code: "BAD_USER_INPUT",
        inputPath: ["input", "delayMs"],
      });
    });

    test("commits a handler's writes with its completion, once", async () => {
      const { client, queue, transact, note, notes } = scene(library);
      const { id } = await client.createTicket({ name: "n" }, { queue });
      await client.configureQueue(queue, { retryDelayMs: 1 });
      const errors: unknown[] = [];
      client.work(
        queue,
        ({ attempt }, job) =>
          transact(async (transaction) => {
            job.log(`attempt ${attempt}`);
            await note(transaction);
            await job.completeIn(transaction, { attempt });
            if (attempt === 1) throw new Error("undone");
            return "ignored";
          }),
        { onFailure() {}, onError: (error) => errors.push(error) },
      );
      expect(await client.result(id)).toEqual({ attempt: 2 });
      expect(await client.ticketLogs(id)).toHaveLength(2);
      await client.close();
      expect([await notes(), errors]).toEqual([1, []]);
    });
  });

  test.each(["before", "after"])("is undone when its ticket is cancelled %s completeIn", async (when) => {
    const { client, queue, transact, note, notes } = scene();
    await client.createTicket({ name: "n" }, { queue });
    let failure: Data;
    const cancel = () => client.cancelTickets({ queue, state: "CLAIMED" });
    client.work(
      queue,
      (_, job) =>
        transact(async (transaction) => {
          await note(transaction);
          if (when === "before") await cancel();
          await job.completeIn(transaction);
          await cancel();
        }).catch((error) => {
          failure = error;
        }),
      { onFailure() {} },
    );
    await expect.poll(() => failure?.message).toContain("no longer current");
    expect([await notes(), await replicas.a.counts(queue)]).toMatchObject([0, { cancelled: 1 }]);
  });

  test("holds up no renewal while it is open, and the handler may go on after it", async () => {
    const { client, queue, transact } = scene();
    const { id } = await client.createTicket({ name: "n" }, { queue });
    const trouble: unknown[] = [];
    async function handler(_: unknown, job: Job) {
      await transact((transaction) => job.completeIn(transaction, "done").then(() => sleep(2000)));
      await sleep(1000);
      trouble.push(job.signal.reason);
    }
    const report = (error: unknown) => trouble.push(error);
    client.work(queue, handler, { leaseMs: 900, onError: report, onFailure: report });
    expect(await client.ticket(id, { waitMs: 10_000 })).toMatchObject({ result: "done", attempt: 1 });
    await client.close();
    expect(trouble).toEqual([undefined]);
  });

  test("fails the attempt if the handler hides that it was rolled back", async () => {
    const { client, queue, transact } = scene();
    const { id } = await client.createTicket({ name: "n", maxAttempts: 1 }, { queue });
    const undone = (job: Job) =>
      transact((transaction) => job.completeIn(transaction).then(() => JSON.parse("oops")));
    client.work(queue, (_, job) => undone(job).catch(() => "fine"), { onFailure() {} });
    await expect(client.result(id)).rejects.toThrow("had not committed");
  });

  test.each([{ payload: 1 }, { payload: 2 }])(
    "frees its ticket's key for a later create of %j",
    async ({ payload }) => {
      const { client, queue, transact } = scene();
      const input = { name: "sync", key: "k", payload: 1 };
      await client.createTicket(input, { queue });
      const [claim] = await client.claimTickets({ queue });
      const next = await transact(async (transaction) => {
        await client.createTickets([{ name: "child" }], {
          queue,
          transaction,
          parent: { lease: claim!.lease, step: "s" },
        });
        await transaction.query("select ticketq.complete_ticket($1)", [claim!.lease]);
        return client.createTicket({ ...input, payload }, { queue, transaction });
      });
      expect(next.duplicate).toBe(false);
      expect(await replicas.a.list(queue)).toMatchObject([{ name: "child" }, { id: next.id }]);
    },
  );

  test.each([{ retentionSeconds: 0 }, { timeoutMs: 700 }])(
    "may be a step, and raises no alarm afterwards, with %j",
    async (settings) => {
      const { client, queue, transact } = scene();
      await client.configureQueue(queue, settings);
      await client.createTicket({ name: "n" }, { queue });
      const heard: unknown[] = [];
      const hear = (what: unknown) => heard.push(what);
      client.work(
        queue,
        async (_, job) => {
          const value = await job.step("book", () =>
            transact((transaction) => job.completeIn(transaction, 7)),
          );
          hear(await sleep(2000, value));
        },
        { onError: hear, onFailure: hear },
      );
      await expect.poll(() => heard).toEqual([7]);
    },
  );

  test("is the only one of several with one lease that commits", async () => {
    const { client, queue, transact, note, notes } = scene();
    await client.createTicket({ name: "n" }, { queue });
    const [claim] = await client.claimTickets({ queue });
    const complete = async (transaction: Transaction) => {
      await note(transaction);
      await transaction.query("select ticketq.complete_ticket($1)", [claim!.lease]);
      await sleep(200);
    };
    const outcomes = await Promise.allSettled(range(6).map(() => transact(complete)));
    expect([outcomes.filter(({ status }) => status === "fulfilled").length, await notes()]).toEqual([1, 1]);
  });

  test("stores every field as the API does", async () => {
    const { client, queue, transact } = scene();
    const [whole, later] = [
      fc.integer({ min: 1, max: 1e9 }),
      fc.integer({ min: 4e12, max: 5e12 }).map((ms) => new Date(ms)),
    ];
    const label = fc.string({ unit: "grapheme", minLength: 1 }).filter((text) => !text.includes("\0"));
    const json = fc.jsonValue({ maxDepth: 3 }).map((value) => JSON.parse(JSON.stringify(value)));
    const input = fc.record(
      {
        name: label,
        priority: fc.integer({ min: -9, max: 9 }),
        payload: json,
        metadata: json,
        group: label,
        tags: fc.array(label),
        deadline: later,
        expiresAt: later,
        maxAttempts: whole,
        timeoutMs: whole,
      },
      { requiredKeys: ["name"] },
    );
    const inputs: TicketInput[] = await fc.sample(input, { seed: 1, numRuns: 200 });
    const other = newQueue();
    await client.createTickets(inputs, { queue: other });
    await transact((transaction) => client.createTickets(inputs, { queue, transaction }));
    const drain = async (queue: string) =>
      (await client.drainTickets({ queue, limit: 200 })).map(
        ({ id, queue, createdAt, runAt, startedAt, finishedAt, ...rest }) => rest,
      );
    expect(await drain(queue)).toEqual(await drain(other));
  });

  test("delays, replaces and debounces", async () => {
    const { client, queue, transact } = scene();
    const { id } = await client.createTicket({ name: "old", key: "k", runAt: new Date(5e12) }, { queue });
    const input = {
      name: "new",
      key: "k",
      onDuplicate: "DEBOUNCE",
      delayMs: 60_000,
      maxDelayMs: 90_000,
      ttlMs: 99_000,
    } as const;
    expect(await transact((transaction) => client.createTicket(input, { queue, transaction }))).toEqual({
      id: null,
      duplicate: false,
    });
    expect(await client.ticket(id)).toMatchObject({
      name: "new",
      state: "SCHEDULED",
      expiresAt: expect.any(String),
    });
  });

  test("links its tickets to each other, and to those of any queue", async () => {
    const { client, queue, transact } = scene();
    const other = newQueue();
    const earlier = await client.createTicket({ name: "earlier", priority: 5 }, { queue: other });
    await transact(async (transaction) => {
      const [, b] = await client.createTickets(
        [
          { name: "a" },
          { name: "b", dependsOnInputs: [0], dependsOn: [earlier.id, earlier.id] },
          { name: "c", dependsOnInputs: [1] },
        ],
        { queue, transaction },
      );
      await client.createTicket(
        { name: "cleanup", dependsOn: [b!.id], runIfFailed: true },
        { queue: other, transaction },
      );
    });
    expect(names(await replicas.a.list(queue, "BLOCKED"))).toEqual(["b", "c"]);
    expect(await client.ticket(earlier.id)).toMatchObject({ priority: 0 });
    await client.cancelTickets({ queue: other, where: { ids: [earlier.id] } });
    await expect.poll(async () => names(await replicas.a.list(other))).toEqual(["cleanup"]);
    await expect.poll(() => replicas.a.counts(queue)).toMatchObject({ waiting: 1, cancelled: 2 });
    await expectCountsToMatchLists(replicas.a, queue);
  });

  test.each(["deferred", "immediate"])("adds a step's children once, with constraints %s", async (mode) => {
    const { client, queue, transact } = scene();
    const { id } = await client.createTicket({ name: "parent", priority: 3, group: "g" }, { queue });
    const parent = { lease: (await client.claimTickets({ queue }))[0]!.lease, step: "pages" };
    const add = (transaction: Transaction) =>
      client.createTickets([{ name: "1" }, { name: "2" }], { queue, parent, transaction });
    const [first, again] = await transact(async (transaction) => {
      await (transaction as pg.PoolClient).query(`set constraints all ${mode}`);
      return [await add(transaction), await add(transaction)];
    });
    expect([again, await transact(add)]).toEqual([first, first]);
    expect((await client.linkedTickets(id, "children"))?.nodes).toMatchObject(
      first!.map(({ id }) => ({ id, priority: 3, group: "g" })),
    );
  });

  test("applies a requestId once, even when repeats overlap", async () => {
    const { client, queue, transact } = scene();
    const create = (name: string, metadata: number) =>
      transact((transaction) =>
        client.createTicket({ name, metadata }, { queue, transaction, requestId: "r" }),
      );
    const created = await Promise.all(range(5).map((n) => create("same", n)));
    expect(await replicas.a.list(queue, "WAITING", "id")).toEqual([{ id: created[0]!.id }]);
    expect(new Set(created.map(({ id }) => id)).size).toBe(1);
    await expect(create("other", 0)).rejects.toMatchObject({ reason: "REQUEST_ID_REUSED" });
    await client.purgeTickets({ queue, state: "WAITING" });
    await expect(create("same", 0)).rejects.toMatchObject({ reason: "TICKETS_GONE" });
  });

  test("commits without a deadlock while handlers of two limited queues feed each other", async () => {
    const { client, queue, transact, note, notes } = scene();
    const queues = [queue, newQueue()];
    const trouble: unknown[] = [];
    for (const [index, own] of queues.entries()) {
      await client.configureQueue(own, { maxSize: 1000, concurrency: 10 });
      await client.createTickets(
        range(4).map((n) => ({ name: "n", key: `${own} ${n}`, payload: 10 })),
        { queue: own },
      );
      client.work<number>(
        own,
        ({ id, payload, key }, job) =>
          transact(async (transaction) => {
            await note(transaction);
            await job.completeIn(transaction);
            const next = {
              name: "n",
              key: `${key}+`,
              payload: payload - 1,
              dependsOn: payload % 2 ? [id] : [],
            };
            if (payload > 1) await client.createTicket(next, { queue: queues[1 - index], transaction });
          }),
        { concurrency: 4, onFailure: (error) => trouble.push(error) },
      );
    }
    await expect.poll(notes, { timeout: 40_000 }).toBe(80);
    expect(trouble).toEqual([]);
  });

  test.for<[Data, string]>([
    [{ name: "n", delay: 5 }, "inputs[1].delay is not a known field"],
    [{ name: 5 }, "inputs[1].name must be text"],
    [{}, "inputs[1].name must have"],
    [{ name: "n", priority: 0.5 }, "inputs[1].priority must be a whole number"],
    [{ name: "n", group: "" }, "inputs[1].group must have"],
    [{ name: "n", runAt: "2030-01-01 10:00" }, "inputs[1].runAt must be a time with an offset"],
    [{ name: "n", delayMs: 1, runAt: new Date() }, "inputs[1].delayMs and runAt cannot"],
    [{ name: "n", tags: [1] }, "inputs[1].tags must be a list of texts"],
    [{ name: "n", dependsOnInputs: [1] }, "inputs[1].dependsOnInputs must hold indexes of earlier"],
    [{ name: "n", dependsOn: [crypto.randomUUID()] }, "inputs[1].dependsOn[0] is not the id of any ticket"],
    [{ name: "n", dependsOn: ["nope"] }, "inputs[1] has a bad value"],
    [{ name: "n\0" }, "inputs[1] has a bad value"],
    [{ name: "other", key: "my_key" }, 'inputs[1].key "my_key" belongs to'],
  ])("refuses %j by name", async ([input, message]) => {
    const { client, queue, transact } = scene();
    const creating = transact((transaction) =>
      client.createTickets([{ name: "n", key: "my_key" }, input], { queue, transaction }),
    );
    await expect(creating).rejects.toMatchObject({
      name: "TicketqError",
      message: expect.stringContaining(message),
    });
  });

  test("is refused when it is none, or cannot keep the promise", async () => {
    const { client, queue, pool, transact } = scene();
    const create = (options: Data, input: Data = {}) =>
      client.createTicket({ name: "n", ...input }, { queue, ...options });
    await expect(create({ transaction: pool })).rejects.toThrow("transaction is a pool");
    await expect(create({ transaction: null })).rejects.toThrow("transaction must be a pg client");
    await expect(transact((transaction) => create({ transaction, waitMs: 1 }))).rejects.toThrow(
      "waitMs and transaction",
    );
    await expect(create({ transaction: { query: async () => [] } })).rejects.toThrow("resolves to { rows }");
    await expect(transact((transaction) => create({ transaction, requestId: "" }))).rejects.toThrow(
      "must have 1 to 255",
    );
    const { id } = await create({});
    const serializable = transact(async (transaction) => {
      await (transaction as pg.PoolClient).query("set transaction isolation level serializable");
      await create({ transaction }, { dependsOn: [id] });
    });
    await expect(serializable).rejects.toThrow("dependsOn can be used only in a READ COMMITTED");
  });

  test("needs no grant on a table", async () => {
    const { client, queue, transact } = scene();
    const role = `app_${crypto.randomUUID().slice(0, 8)}`;
    await replicas.sql(`create role ${role}; grant usage on schema ticketq to ${role};
      grant execute on function ticketq.create_ticket, ticketq.create_ticket_batch, ticketq.complete_ticket to ${role}`);
    onTestFinished(async () => void (await replicas.sql(`drop owned by ${role}; drop role ${role}`)));
    const { id } = await client.createTicket({ name: "n" }, { queue });
    const [claim] = await client.claimTickets({ queue });
    await transact(async (transaction) => {
      await transaction.query("select set_config('role', $1, true)", [role]);
      await client.createTicket({ name: "next", dependsOn: [id] }, { queue, transaction, requestId: "r" });
      await transaction.query("select ticketq.complete_ticket($1, '7')", [claim!.lease]);
    });
    expect([await client.result(id), names(await replicas.a.list(queue))]).toEqual([7, ["next"]]);
  });
});
