import { expect, test } from "vitest";
import { type Api, newQueue } from "../support/api.ts";
import { clientOf } from "../support/clients.ts";
import { withKey } from "../support/keys.ts";
import { workOn } from "../support/leases.ts";
import { queueWith } from "../support/policies.ts";
import { useReplicas } from "../support/servers.ts";
import { times } from "../support/tickets.ts";

const replicas = useReplicas({ adminKey: "owner" });

const exchange = (api: Api, queue: string, leases: string[], options: object = {}) =>
  api.call(
    `mutation ($queue: String!, $complete: [CompleteInput!]!, $limit: Int, $band: String, $requestId: ID) {
      exchangeTickets(queue: $queue, complete: $complete, limit: $limit, band: $band, requestId: $requestId) {
        completed { outcome state } claims { lease ticket { name } }
      }
    }`,
    { queue, complete: leases.map((lease) => ({ lease, result: "done" })), ...options },
  );

/** A queue of three tickets, the first of which is claimed. */
async function started(settings: object = {}) {
  const queue = await queueWith(replicas.a, settings, [{ name: "a" }, { name: "b" }, { name: "c" }]);
  const [{ lease, ticket }] = await workOn(replicas.a).claim(queue);
  return { queue, lease, read: () => workOn(replicas.a).ticket(ticket.id, "state result") };
}

const completed = { outcome: "OK", state: "COMPLETED" };

test("the claim gets the room that the completion made", async () => {
  const { queue, lease, read } = await started({ concurrency: 1 });
  expect(await exchange(replicas.a, queue, [lease], { limit: 2 })).toMatchObject({
    completed: [completed],
    claims: [{ ticket: { name: "b" } }],
  });
  expect(await read()).toEqual({ state: "COMPLETED", result: "done" });
});

test("outcomes come in input order, for lost leases and those of other queues too", async () => {
  const [own, other, lost] = [await started(), await started(), await started()];
  await workOn(replicas.a).release([lost.lease]);
  expect(await exchange(replicas.a, own.queue, [other.lease, lost.lease, own.lease])).toMatchObject({
    completed: [completed, { outcome: "LEASE_LOST", state: "WAITING" }, completed],
    claims: [{ ticket: { name: "b" } }],
  });
});

test("the client has a call for it", async () => {
  const { queue, lease, read } = await started();
  expect(
    await clientOf(replicas.a.url, { key: "owner" }).exchangeTickets([{ lease, result: 7 }], { queue }),
  ).toMatchObject({
    completed: [completed],
    claims: [{ ticket: { name: "b" } }],
  });
  expect(await read()).toEqual({ state: "COMPLETED", result: 7 });
});

test("either half may be empty", async () => {
  const { queue, lease } = await started();
  expect(await exchange(replicas.a, queue, [])).toMatchObject({ completed: [], claims: [{}] });
  expect(await exchange(replicas.a, newQueue(), [lease])).toEqual({ completed: [completed], claims: [] });
});

test("a claim that the database refuses takes the completion back with it", async () => {
  const { queue, lease, read } = await started();
  await expect(exchange(replicas.a, queue, [lease], { band: "no-such-band" })).rejects.toMatchObject({
    code: "BAD_USER_INPUT",
  });
  expect(await read()).toEqual({ state: "CLAIMED", result: null });
});

test("a repeat with the same requestId gets the same answer, and claims no more", async () => {
  const { queue, lease } = await started();
  const send = () => exchange(replicas.a, queue, [lease], { requestId: "once" });
  const first = await send();
  expect(await send()).toEqual(first);
  expect(await replicas.a.list(queue, "WAITING", "name")).toEqual([{ name: "c" }]);
});

test("a key needs both the queue that it claims from and the queues of its leases", async () => {
  const [own, other] = [await started(), await started()];
  const worker = await withKey(replicas.a, { roles: ["WORKER"], queues: [own.queue] });
  await expect(exchange(worker, other.queue, [own.lease])).rejects.toMatchObject({ code: "FORBIDDEN" });
  await expect(exchange(worker, own.queue, [other.lease])).rejects.toMatchObject({ code: "FORBIDDEN" });
  for (const { read } of [own, other]) expect(await read()).toMatchObject({ state: "CLAIMED" });
  expect(await exchange(worker, own.queue, [own.lease])).toMatchObject({ completed: [completed] });
});

test("leases of more than sixteen queues are refused", async () => {
  const all = await times(17, () => started());
  const leases = all.map(({ lease }) => lease);
  await expect(exchange(replicas.a, all[0].queue, leases)).rejects.toThrow("16 queues at most");
  expect((await exchange(replicas.a, all[0].queue, leases.slice(1))).completed).toEqual(
    Array(16).fill(completed),
  );
});
