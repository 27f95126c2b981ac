import { expect, test } from "vitest";
import type { Data } from "../support/api.ts";
import { workOn } from "../support/leases.ts";
import { claimedTicket } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();
const lost = (state: string | null) => [{ outcome: "LEASE_LOST", state }];

async function expectLost(lease: string, state: string | null) {
  const b = workOn(replicas.b);
  expect(await b.complete([{ lease, result: "stale" }])).toMatchObject(lost(state));
  expect(await b.fail([{ lease, message: "stale" }])).toMatchObject(lost(state));
  expect(await b.extend([{ lease, progress: "stale" }])).toEqual([{ ...lost(state)[0], expiresAt: null }]);
  expect(await b.release([lease])).toEqual(lost(state));
}

test("a lapsed lease cannot touch the next attempt, even under the same worker name", async () => {
  const a = workOn(replicas.a);
  const { queue, id, lease } = await claimedTicket(replicas.a, {}, { leaseMs: 1, worker: "w" });
  await a.claim(queue, { waitMs: 5000, worker: "w" });
  const fields = "state attempt worker leaseExpiresAt progress result failures { message }";
  const before = await a.ticket(id, fields);
  await expectLost(lease, "CLAIMED");
  expect(await a.ticket(id, fields)).toEqual({ ...before, attempt: 2 });
});

test("a released lease stays lost though the next attempt has its number", async () => {
  const a = workOn(replicas.a);
  const { queue, lease } = await claimedTicket(replicas.a);
  await a.release([lease]);
  expect(await a.claim(queue)).toMatchObject([{ ticket: { attempt: 1 } }]);
  await expectLost(lease, "CLAIMED");
});

test.each([
  ["cancel", "CANCELLED"],
  ["purge", null],
] as const)("%s ends a lease", async (change, state) => {
  const { queue, lease } = await claimedTicket(replicas.a);
  await workOn(replicas.a)[change](queue, { state: "CLAIMED" });
  await expectLost(lease, state);
});

test("a repeated completion is OK and changes nothing, until the ticket is requeued", async () => {
  const [a, b] = [workOn(replicas.a), workOn(replicas.b)];
  const { queue, id, lease } = await claimedTicket(replicas.a);
  await a.complete([{ lease, result: 1 }]);
  const cursor = await replicas.a.cursor(queue);
  expect(await b.complete([{ lease, result: 2 }])).toMatchObject([{ outcome: "OK", state: "COMPLETED" }]);
  expect(await b.fail([{ lease, message: "late" }])).toMatchObject(lost("COMPLETED"));
  expect(await b.ticket(id, "result")).toEqual({ result: 1 });
  expect(await replicas.a.cursor(queue)).toBe(cursor);
  await a.requeue(queue, { state: "COMPLETED" });
  await expectLost(lease, "WAITING");
});

test("leases of several queues settle in one call, answered in input order", async () => {
  const b = workOn(replicas.b);
  const held = [];
  for (let n = 0; n < 3; n++) held.unshift(await claimedTicket(replicas.a));
  await b.cancel(held[1].queue, { state: "CLAIMED" });
  const results = await b.complete([...held, held[0]].map(({ lease }, result) => ({ lease, result })));
  expect(results.map(({ outcome }: Data) => outcome)).toEqual(["OK", "LEASE_LOST", "OK", "OK"]);
  const tickets = await Promise.all(held.map(({ id }) => b.ticket(id, "result")));
  expect(tickets.map(({ result }) => result)).toEqual([0, null, 2]);
});
