import { expect, test } from "vitest";
import { type Data, names, newQueue } from "../support/api.ts";
import { workOn } from "../support/leases.ts";
import { claimedTicket, hourMs, numbered } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();

test("a ticket abandoned maxAttempts times is a dead letter that says its lease lapsed", async () => {
  const b = workOn(replicas.b);
  const { queue, id } = await claimedTicket(replicas.a, { maxAttempts: 3 }, { leaseMs: 1 });
  for (const attempt of [2, 3]) {
    expect(await b.claim(queue, { leaseMs: 1, waitMs: 5000 })).toMatchObject([{ ticket: { attempt } }]);
  }
  expect(await b.ticket(id, "state failures { attempt message }", 5000)).toEqual({
    state: "FAILED",
    failures: [1, 2, 3].map((attempt) => ({ attempt, message: expect.stringContaining("lease lapsed") })),
  });
  expect(await b.claim(queue)).toEqual([]);
});

test("retry: false makes a dead letter at once", async () => {
  const { lease } = await claimedTicket(replicas.a);
  const results = await workOn(replicas.b).fail([{ lease, message: "no", retry: false, retryInMs: 0 }]);
  expect(results).toMatchObject([{ outcome: "OK", state: "FAILED" }]);
});

test.each([
  [1, 1000, 1250],
  [3, 4000, 5000],
  [14, hourMs, hourMs],
])("failure %i backs off for %i to %i ms", async (failures, least, most) => {
  const [queue, a] = [newQueue(), workOn(replicas.a)];
  await replicas.a.create(queue, numbered(20, { maxAttempts: 99 }));
  for (let n = 1; n <= failures; n++) {
    const claims = await a.claim(queue, { limit: 20 });
    await a.fail(claims.map(({ lease }) => ({ lease, message: "no", retryInMs: n < failures ? 0 : null })));
  }
  const delays: number[] = (await replicas.b.list(queue, "SCHEDULED", "runAt failures { at }")).map(
    (ticket: Data) => Date.parse(ticket.runAt) - Date.parse(ticket.failures.at(-1).at),
  );
  expect(delays).toHaveLength(20);
  expect(Math.min(...delays)).toBeGreaterThanOrEqual(least);
  expect(Math.max(...delays)).toBeLessThanOrEqual(most);
  expect(new Set(delays).size > 1).toBe(least < most);
});

test("a ticket keeps its latest 25 failures, oldest first", async () => {
  const [queue, a] = [newQueue(), workOn(replicas.a)];
  const [{ id }] = await replicas.a.create(queue, [{ name: "job", maxAttempts: 28 }]);
  const all = Array.from({ length: 28 }, (_, n) => ({ attempt: n + 1, message: `m${n}`, worker: `w${n}` }));
  for (const { message, worker } of all) {
    const [{ lease }] = await a.claim(queue, { worker });
    await a.fail([{ lease, message, retryInMs: 0 }]);
  }
  expect(await a.ticket(id, "state failures { attempt message worker }")).toEqual({
    state: "FAILED",
    failures: all.slice(3),
  });
});

test.each([
  ["empty", "", ""],
  ["unstorable", "a\0b\ud800", "a\ufffdb\ufffd"],
  ["overlong", `${"x".repeat(8191)}😀 and more`, `${"x".repeat(8191)}\ufffd`],
])("an %s failure message is never refused", async (_kind, message, stored) => {
  const a = workOn(replicas.a);
  const { id, lease } = await claimedTicket(replicas.a);
  await a.fail([{ lease, message }]);
  expect(await a.ticket(id, "failures { message }")).toEqual({ failures: [{ message: stored }] });
});

test("a lapsed ticket comes back to its old place", async () => {
  const queue = newQueue();
  await replicas.a.create(queue, numbered(3));
  await workOn(replicas.a).claim(queue, { leaseMs: 1 });
  await expect.poll(async () => names(await replicas.b.list(queue))).toEqual(["t0", "t1", "t2"]);
});

test("a page of dead letters stops at 16 MiB of failure messages", async () => {
  const [queue, a] = [newQueue(), workOn(replicas.a)];
  await replicas.a.create(queue, numbered(1000));
  const claims = await a.claim(queue, { limit: 1000 });
  for (const half of [claims.slice(0, 500), claims.slice(500)])
    await a.fail(half.map(({ lease }) => ({ lease, message: "語".repeat(8192), retry: false })));
  const page = await replicas.b.list(queue, "FAILED", "failures { message }");
  expect(page).toHaveLength(Math.floor(2 ** 24 / (3 * 8192)));
});
