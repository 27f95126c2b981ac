import { expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { useReplicas } from "../support/servers.ts";

const create = "mutation ($queue: String!) { createTicket(queue: $queue, input: { name: $queue }) { name } }";
const claim = "mutation ($queue: String!) { claimTickets(queue: $queue) { lease ticket { name } } }";
const complete = "mutation ($lease: ID!) { completeTickets(inputs: [{ lease: $lease }]) { outcome } }";

describeOnPostgres("calls on more queues than there are connections", () => {
  const replicas = useReplicas({ poolSize: 2 });

  test("share commits, and each gets its own answer", async () => {
    const [queues, { call }] = [Array.from({ length: 200 }, newQueue).reverse(), replicas.a.socket()];
    await Promise.all(queues.map((queue) => call(create, { queue })));
    const claims = (await Promise.all(queues.map((queue) => call(claim, { queue })))).flat();
    expect(claims.map(({ ticket }) => ticket.name)).toEqual(queues);

    const results = await Promise.all(claims.map(({ lease }) => call(complete, { lease })));
    expect(results).toEqual(queues.map(() => [{ outcome: "OK" }]));
    const [{ commits }] = await replicas.sql(
      "select count(distinct xmin::text)::integer as commits from ticketq.outcomes",
    );
    expect(commits).toBeLessThan(queues.length / 2);
  });

  test("do not share a refusal", async () => {
    const [queues, { call }] = [Array.from({ length: 100 }, newQueue), replicas.a.socket()];
    const full = queues.filter((_, n) => n % 10 === 5);
    for (const queue of full) {
      await call(`mutation { configureQueue(name: "${queue}", settings: { maxSize: 1 }) { name } }`);
      await call(create, { queue });
    }
    const answers = await Promise.all(queues.map((queue) => call(create, { queue }).catch((error) => error)));
    expect(answers.map(({ name, code }) => code ?? name)).toEqual(
      queues.map((queue) => (full.includes(queue) ? "QUEUE_FULL" : queue)),
    );
    for (const queue of queues) expect(await replicas.b.counts(queue)).toMatchObject({ waiting: 1 });
  });
});
