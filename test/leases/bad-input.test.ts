import { expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { workOn } from "../support/leases.ts";
import { claimedTicket, numbered } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();

type Call = (work: ReturnType<typeof workOn>, held: { queue: string; lease: string }) => Promise<unknown>;

test.each<[string, Call]>([
  ["limit", (work, { queue }) => work.claim(queue, { limit: 0 })],
  ["leaseMs", (work, { queue }) => work.claim(queue, { leaseMs: 0 })],
  ["waitMs", (work, { queue }) => work.claim(queue, { waitMs: 300_001 })],
  ["worker", (work, { queue }) => work.claim(queue, { worker: "\0" })],
  ["inputs[1].lease", (work, { lease }) => work.complete([{ lease }, { lease: "nonsense" }])],
  ["inputs[0].result", (work, { lease }) => work.complete([{ lease, result: "x".repeat(2 ** 20) }])],
  ["inputs[0].retryInMs", (work, { lease }) => work.fail([{ lease, message: "", retryInMs: -1 }])],
  ["inputs[0].leaseMs", (work, { lease }) => work.extend([{ lease, leaseMs: 0 }])],
  ["inputs[0].progress", (work, { lease }) => work.extend([{ lease, progress: "x".repeat(2 ** 14) }])],
  ["leases[1]", (work, { lease }) => work.release([lease, ""])],
  ["delayMs", (work, { lease }) => work.release([lease], -1)],
])("a bad %s is named, and nothing changes", async (field, call) => {
  const [a, held] = [workOn(replicas.a), await claimedTicket(replicas.a)];
  await expect(call(a, held)).rejects.toMatchObject({
    code: "BAD_USER_INPUT",
    message: expect.stringContaining(field),
  });
  expect(await a.ticket(held.id)).toEqual({ state: "CLAIMED" });
});

test("odd results come back the same from calls that share a statement", async () => {
  const [queue, a] = [newQueue(), workOn(replicas.a)];
  const results = [null, "null", "a\0\ud800", [[]], JSON.parse('{"__proto__":1}'), "", 0];
  await replicas.a.create(queue, numbered(results.length));
  const claims = await a.claim(queue, { limit: results.length });
  await Promise.all(claims.map(({ lease }, n) => a.complete([{ lease, result: results[n] }])));
  const read = await Promise.all(claims.map(({ ticket }) => a.ticket(ticket.id, "result")));
  expect(JSON.stringify(read.map(({ result }) => result))).toBe(JSON.stringify(results));
});

test("a failure's detail is cut at 16 KiB and mended, and a completion has a result or the reason for none", async () => {
  const work = workOn(replicas.a);
  const [failed, completed] = [await claimedTicket(replicas.a), await claimedTicket(replicas.a)];
  await work.fail([{ lease: failed.lease, message: "no", detail: `\0${"🎫".repeat(10_000)}` }]);
  expect(await work.ticket(failed.id, "failures { detail }")).toEqual({
    failures: [{ detail: `\ufffd${"🎫".repeat(4095)}` }],
  });
  await expect(work.complete([{ lease: completed.lease, result: 1, resultError: "why" }])).rejects.toThrow(
    "cannot both",
  );
  await work.complete([{ lease: completed.lease, resultError: "why" }]);
  expect(await work.ticket(completed.id, "state resultError")).toEqual({
    state: "COMPLETED",
    resultError: "why",
  });
});
