import { expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { workOn } from "../support/leases.ts";
import { eventsAfter, numbered } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();

test("queueUpdates waits for the queue, merges a burst, and ends up with the true counts", async () => {
  const queue = newQueue();
  const seen = replicas.b
    .socket()
    .subscribe(`subscription { queueUpdates(name: "${queue}") { counts { waiting claimed } } }`);
  const started = performance.now();
  for (const input of numbered(30)) await replicas.a.create(queue, [input]);
  await expect.poll(() => seen.values.at(-1)).toEqual({ counts: { waiting: 30, claimed: 0 } });
  await workOn(replicas.a).claim(queue);
  await expect.poll(() => seen.values.at(-1)).toEqual({ counts: { waiting: 29, claimed: 1 } });
  expect(seen.values.length).toBeLessThan(1 + (performance.now() - started) / 200);
});

test("each event's ticket is read afresh", async () => {
  const [queue, a] = [newQueue(), workOn(replicas.a)];
  const events = eventsAfter(
    replicas.b,
    queue,
    await replicas.a.cursor(queue),
    "kind ticket { state result failures { message } }",
  );
  const sees = (kind: string, ticket: object | null) =>
    expect.poll(() => events.values.at(-1)).toMatchObject({ kind, ticket });
  await replicas.a.create(queue, numbered(1));
  await sees("CREATED", { state: "WAITING", failures: [] });
  const [first] = await a.claim(queue);
  await sees("CLAIMED", { state: "CLAIMED" });
  await a.fail([{ lease: first.lease, message: "no", retryInMs: 0 }]);
  await sees("RETRIED", { state: "WAITING", failures: [{ message: "no" }] });
  const [second] = await a.claim(queue);
  await a.complete([{ lease: second.lease, result: 1 }]);
  await sees("COMPLETED", { state: "COMPLETED", result: 1 });
  await a.purge(queue, { state: "COMPLETED" });
  await sees("PURGED", null);
});
