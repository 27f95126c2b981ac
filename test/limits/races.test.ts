import { expect, test } from "vitest";
import { type Data, names } from "../support/api.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { workOn } from "../support/leases.ts";
import { claimed, configure, leasesOf, queueWith, remove } from "../support/policies.ts";
import { hourMs, numbered } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";
import { openTransaction, untilBlocked } from "../support/sessions.ts";
import { times } from "../support/tickets.ts";

describeOnPostgres("across connections", () => {
  const replicas = useReplicas();
  const claimInSql =
    "select from ticketq.claim_tickets($1, '{1}', 1000, null, null, '{1}', '{w}', '{60000}')";
  const createInSql =
    "select from ticketq.create_tickets($1, '{-9223372036854743040}', '{late}', '{5}', null, array[json_build_object('group_name', 'x')])";

  /** Runs `second` against a statement that has not committed yet. */
  async function behind(statement: string, queue: string, second: () => Promise<Data>) {
    const run = await openTransaction(replicas.databaseUrl);
    await run(statement, [queue]);
    const answer = second().catch((error) => error.code);
    await untilBlocked(replicas.databaseUrl);
    await run("commit");
    return answer;
  }

  test.each([
    { concurrency: 1 },
    { groupConcurrency: 1 },
    { strictGroups: true },
    { rateLimit: { count: 1, perMs: hourMs } },
    { groupRateLimit: { count: 1, perMs: hourMs } },
  ])("a claim that waited for the lock of %j sees the claim before it", async (settings) => {
    const queue = await queueWith(replicas.a, settings, numbered(2, { group: "x" }));
    expect(await behind(claimInSql, queue, () => workOn(replicas.b).claim(queue))).toEqual([]);
  });

  test.each([{ maxSize: 1 }, { groupMaxSize: 1 }])(
    "a create that waited for the lock of %j sees the create before it",
    async (settings) => {
      const queue = await queueWith(replicas.a, settings);
      expect(
        await behind(createInSql, queue, () => replicas.b.create(queue, numbered(1, { group: "x" }))),
      ).toBe("QUEUE_FULL");
    },
  );

  test("re-ranking includes a create in flight", async () => {
    const queue = await queueWith(replicas.a, {});
    await behind(createInSql, queue, () => configure(replicas.b, queue, { ordering: "FIFO" }));
    await replicas.a.create(queue, [{ name: "next" }]);
    expect(names(await replicas.a.drain(queue))).toEqual(["late", "next"]);
  });

  test("deleteQueue sees a create in flight", async () => {
    const queue = await queueWith(replicas.a, {});
    expect(await behind(createInSql, queue, () => remove(replicas.b, queue))).toBe("CONFLICT");
  });

  test("a create in flight holds up no claim of its group, and is not stranded when the group empties", async () => {
    const queue = await queueWith(replicas.a, { groupConcurrency: 1 }, numbered(2, { group: "x" }));
    const work = workOn(replicas.b);
    const run = await openTransaction(replicas.databaseUrl);
    await run(createInSql, [queue]);
    await work.complete(leasesOf(await work.claim(queue)));
    await work.complete(leasesOf(await work.claim(queue)));
    expect(await work.claim(queue)).toEqual([]);
    await run("commit");
    expect(claimed(await workOn(replicas.a).claim(queue))).toEqual(["late"]);
  });

  test("a claim that chooses by group waits for a cancel in flight, and takes the next ticket", async () => {
    const queue = await queueWith(replicas.a, { ordering: "FAIR" }, numbered(2, { group: "x" }));
    const cancelFirst = `select ticketq.cancel_tickets($1, array(
      select min(insertion_id) from ticketq.ticket_details where queue = $1), '{WAITING}')`;
    expect(claimed(await behind(cancelFirst, queue, () => workOn(replicas.b).claim(queue)))).toEqual(["t1"]);
  });

  test("a create that makes a key's holder more urgent locks no key while it waits for a claim by group", async () => {
    const queue = await queueWith(replicas.a, { ordering: "FAIR" }, [{ name: "t" }, { name: "j", key: "j" }]);
    const run = await openTransaction(replicas.databaseUrl);
    await run(claimInSql, [queue]);
    const creating = replicas.b.create(queue, [
      { name: "j", key: "j" },
      ...[5, 1].map((priority) => ({ name: "k", key: "k", priority })),
    ]);
    await untilBlocked(replicas.databaseUrl);
    await run("select from ticketq.keys for update nowait");
    await run("commit");
    expect(names(await creating)).toEqual(["j", "k", "k"]);
  });

  test("racing workers serve each group in order, one at a time, while it is fed and re-ranked", async () => {
    const { a, b } = replicas;
    const queue = await queueWith(a, { groupConcurrency: 1, concurrency: 2 });
    const served: Record<string, string[]> = { x: [], y: [], z: [] };
    const busy = new Set<string>();
    const feed = async () => {
      for (const [n, { name }] of numbered(15).entries()) {
        await a.create(
          queue,
          [..."xyz"].map((group) => ({ name, group })),
        );
        if (n % 4 === 0) await configure(b, queue, { ordering: n % 8 ? "FIFO" : "PRIORITY" });
      }
    };
    const serve = async (work: ReturnType<typeof workOn>) => {
      while (Object.values(served).flat().length < 45) {
        for (const { lease, ticket } of await work.claim(queue, { waitMs: 100 })) {
          expect(busy).not.toContain(ticket.group);
          expect(busy.add(ticket.group).size).toBeLessThanOrEqual(2);
          served[ticket.group].push(ticket.name);
          await work.extend([{ lease }]);
          busy.delete(ticket.group);
          await work.complete([{ lease }]);
        }
      }
    };
    await Promise.all([feed(), times(4, (n) => serve(workOn(n % 2 ? a : b)))]);
    expect(Object.values(served)).toEqual(Array(3).fill(names(numbered(15))));
  });
});
