import { expect, test } from "vitest";
import type { Data } from "../support/api.ts";
import { workOn } from "../support/leases.ts";
import { claimedTicket, hourMs } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();

test("an extension runs from now, by default for the length of the claim", async () => {
  const b = workOn(replicas.b);
  const { id, lease, expiresAt } = await claimedTicket(replicas.a, {}, { leaseMs: 60_000 });
  const gain = (result: Data) => Date.parse(result.expiresAt) - Date.parse(expiresAt);
  const [longer] = await b.extend([{ lease, leaseMs: hourMs }]);
  expect(gain(longer)).toBeGreaterThanOrEqual(hourMs - 60_000);
  const [usual] = await b.extend([{ lease }]);
  expect(gain(usual)).toBeGreaterThanOrEqual(0);
  expect(gain(usual)).toBeLessThan(30_000);
  expect(await b.ticket(id, "leaseExpiresAt")).toEqual({ leaseExpiresAt: usual.expiresAt });
});

test("progress stays until the worker reports more", async () => {
  const b = workOn(replicas.b);
  const { id, lease } = await claimedTicket(replicas.a);
  for (const progress of [{ step: "a\0" }, 0, false]) {
    await b.extend([{ lease, progress }]);
    await b.extend([{ lease }]);
    expect(await b.ticket(id, "progress")).toEqual({ progress });
  }
});

test("a release uses no attempt and records no failure", async () => {
  const b = workOn(replicas.b);
  const { queue, id, lease } = await claimedTicket(replicas.a, { maxAttempts: 1 }, { worker: "w" });
  expect(await b.release([lease])).toEqual([{ outcome: "OK", state: "WAITING" }]);
  expect(await b.ticket(id, "attempt worker failures { at }")).toEqual({
    attempt: 0,
    worker: null,
    failures: [],
  });
  const [again] = await b.claim(queue);
  expect(await b.release([again.lease], hourMs)).toEqual([{ outcome: "OK", state: "SCHEDULED" }]);
  expect(await b.claim(queue)).toEqual([]);
});
