import * as fc from "fast-check";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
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
);

const bands = [{ name: "all", maxPriority: 100, weight: 1 }];

describeOnPostgres("under an old snapshot, where each priority has its own scan start", () => {
  const replicas = useReplicas();

  test.each([{}, { bands }, { groupConcurrency: 1000 }])(
    "a queue with %j loses no ticket, and keeps its order",
    async (settings) => {
      const dump = new pg.Client(replicas.databaseUrl);
      await dump.connect();
      onTestFinished(() => dump.end());
      await dump.query("begin isolation level repeatable read; select 1");
      await replicas.sql(
        "do $$ begin for n in 1 .. 600 loop perform pg_current_xact_id(); commit; end loop; end $$",
      );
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
            } else await replicas.b.cursor(queue);
          }
        },
      );
      await fc.assert(servesInOrder, { numRuns: 8, seed: 19 });
      expect(
        await replicas.sql("select from ticketq.totals where cardinality(start_ranks) > 8"),
      ).not.toHaveLength(0);
    },
  );
});
