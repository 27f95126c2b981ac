import { expect, test } from "vitest";
import { clientOf, range } from "../support/clients.ts";
import { workOn } from "../support/leases.ts";
import { queueWith } from "../support/policies.ts";
import { useReplicas } from "../support/servers.ts";
import { inputs } from "../support/tickets.ts";

const replicas = useReplicas();

async function deadLetters(messages: string[]): Promise<string> {
  const [queue, work] = [await queueWith(replicas.a, {}, inputs(messages.length)), workOn(replicas.a)];
  const claims = await work.claim(queue, { limit: messages.length });
  await work.fail(claims.map(({ lease }, n) => ({ lease, message: messages[n], retry: false })));
  return queue;
}

test("an operator requeues all that failed for one reason", async () => {
  const client = clientOf(replicas.b.url);
  const queue = await deadLetters([
    "Card declined",
    ...range(300).map((n) => `Order ${crypto.randomUUID()} timed out after ${n}.5 ms at 10.0.0.${n}:443`),
  ]);
  const groups = (await client.failureGroups(queue))!;
  expect(groups).toMatchObject([
    { reason: "Order # timed out after # ms at #", count: 300 },
    {
      reason: "Card declined",
      count: 1,
      lastAt: (await client.tickets({ queue, state: "FAILED" })).nodes[0].finishedAt,
    },
  ]);

  const where = { failureReason: groups[0].reason };
  expect(await client.countTickets({ where, queue })).toBe(300);
  expect(await client.requeueTickets({ queue, state: "FAILED", where })).toMatchObject({ count: 300 });
  expect([await client.failureGroups(queue), await client.failureGroups("none")]).toEqual([
    [groups[1]],
    null,
  ]);
});

test.each([
  [
    "Exited with 1. Traceback (most recent call last):\n  File \"a.py\", line 3\nKeyError: 'to'\n",
    "KeyError: 'to'",
  ],
  [
    "Exited with 1. /app/a.js:3\n  boom();\n\nTypeError: boom is no function\n    at a.js:3\n\nNode.js v22.1.0",
    "TypeError: boom is no function",
  ],
  ["Exited with 2. starting\r\n\x1b[31mdisk full\x1b[0m\r\n", "disk full"],
  ["Exited with 2. disk full\n", "disk full"],
  ["Killed by SIGKILL.", "Killed by SIGKILL."],
  ["No such customer cus_9Zx81\nin the second region", "No such customer #"],
  ["", "(no message)"],
  ["😀".repeat(3000), "😀".repeat(200)],
])("the reason of %j is the line that tells most", async (message, reason) => {
  const [client, queue] = [clientOf(replicas.b.url), await deadLetters([message])];

  expect(await client.failureGroups(queue)).toMatchObject([{ reason }]);
  const [{ failures }] = await replicas.a.list(queue, "FAILED", "failures { summary }");
  expect(failures[0].summary.replace("cus_9Zx81", "#").slice(0, 400)).toBe(reason);
  expect(await client.countTickets({ queue, state: "FAILED", where: { failureReason: reason } })).toBe(1);
});
