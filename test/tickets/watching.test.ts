import { expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { workOn } from "../support/leases.ts";
import { claimedTicket, createIn, hourMs, numbered } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();
const unknownId = "00000000-0000-8000-8000-00000000ffff";
const watch = (id: string, fields = "state") =>
  replicas.b.socket().subscribe(`subscription { ticketUpdates(id: "${id}") { ${fields} } }`);

test("ticket(waitMs) answers with the result, or with the state when the time is up", async () => {
  const b = workOn(replicas.b);
  const { id, lease } = await claimedTicket(replicas.a);
  const awaited = b.ticket(id, "state result", 300_000);
  expect(await b.ticket(id, "state", 50)).toEqual({ state: "CLAIMED" });
  await workOn(replicas.a).complete([{ lease, result: 7 }]);
  expect(await awaited).toEqual({ state: "COMPLETED", result: 7 });
});

test("ticketUpdates follows state, progress and failures, and ends with the ticket", async () => {
  const a = workOn(replicas.a);
  const { queue, id, lease } = await claimedTicket(replicas.a);
  const seen = watch(id, "state progress failures { message }");
  const sees = (ticket: object) => expect.poll(() => seen.values.at(-1)).toMatchObject(ticket);
  await sees({ state: "CLAIMED", failures: [] });
  await a.extend([{ lease, progress: 1 }]);
  await sees({ progress: 1 });
  await a.fail([{ lease, message: "no", retryInMs: hourMs }]);
  await sees({ state: "SCHEDULED", failures: [{ message: "no" }] });
  await a.cancel(queue, { state: "SCHEDULED" });
  await expect.poll(() => seen.ended).toBe(true);
  expect(seen.values.map(({ state }) => state)).toEqual(["CLAIMED", "CLAIMED", "SCHEDULED", "CANCELLED"]);
});

test.each(["COMPLETED", "DRAINED", "FAILED", "CANCELLED"])("a %s ticket gives one answer", async (state) => {
  const [id] = await createIn(replicas.a, newQueue(), state, numbered(1));
  expect(await workOn(replicas.b).ticket(id, "state", 300_000)).toEqual({ state });
  const seen = watch(id);
  await expect.poll(() => seen).toMatchObject({ ended: true, values: [{ state }], errors: [] });
});

test("an unknown ticket is null to a read and NOT_FOUND to a subscriber", async () => {
  const { id } = await claimedTicket(replicas.a);
  for (const unknown of [unknownId, (id[0] === "0" ? "1" : "0") + id.slice(1)]) {
    expect(await workOn(replicas.b).ticket(unknown, "state", 300_000)).toBeNull();
    const seen = watch(unknown);
    await expect.poll(() => seen.errors).toMatchObject([{ extensions: { code: "NOT_FOUND" } }]);
  }
});

test("a purge ends every wait for its ticket", async () => {
  const { queue, id } = await claimedTicket(replicas.a);
  const [awaited, seen] = [workOn(replicas.b).ticket(id, "state", 300_000), watch(id)];
  await expect.poll(() => seen.values).toHaveLength(1);
  await workOn(replicas.a).purge(queue, { state: "CLAIMED" });
  expect(await awaited).toBeNull();
  await expect.poll(() => seen.errors).toMatchObject([{ extensions: { code: "NOT_FOUND" } }]);
});
