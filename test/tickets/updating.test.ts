import { expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { clientOf } from "../support/clients.ts";
import { queueWith } from "../support/policies.ts";
import { createIn, oneInEachState } from "../support/scenes.ts";
import { schedulesOn, yearly } from "../support/schedules.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();

test("a dead letter is mended, requeued and run with its new payload", async () => {
  const [client, queue] = [clientOf(replicas.a.url), newQueue()];
  const [id] = await createIn(replicas.b, queue, "FAILED", [{ name: "t", payload: { to: "ada@" } }]);
  const payload = { to: "ada@example.com" };

  expect(await client.updateTicket(id, { payload })).toMatchObject({ state: "FAILED", payload });
  await client.requeueTickets({ queue, where: { ids: [id] } });
  expect(await client.claimTickets({ queue })).toMatchObject([{ ticket: { id, payload } }]);
});

test("only a ticket that waits, or a dead letter, can be updated", async () => {
  const client = clientOf(replicas.a.url);
  for (const [state, id] of Object.entries(await oneInEachState(replicas.b, newQueue()))) {
    const editable = ["SCHEDULED", "WAITING", "FAILED"].includes(state);
    const reason = await client.updateTicket(id, { payload: 1 }).then(
      () => "OK",
      (error) => error.reason,
    );

    expect([reason, (await client.ticket(id))?.payload], state).toEqual(
      editable ? ["OK", 1] : ["WRONG_STATE", null],
    );
  }
});

test("a payload that is absent or too large is refused, and null removes it", async () => {
  const client = clientOf(replicas.a.url);
  const [{ id }] = await replicas.b.create(newQueue(), [{ name: "t", payload: 1 }]);

  await expect(client.updateTicket(id, { payload: undefined })).rejects.toThrow("payload is missing");
  await expect(client.updateTicket(id, { payload: "x".repeat(2 ** 20) })).rejects.toThrow(
    "payload may be at most",
  );
  expect(await client.ticket(id)).toMatchObject({ payload: 1 });
  expect(await client.updateTicket(id, { payload: null })).toMatchObject({ payload: null });
});

test("a new payload moves a ticket in a queue that is ordered by it", async () => {
  const queue = await queueWith(
    replicas.a,
    { ordering: "PAYLOAD", payloadPath: ["n"] },
    [1, 2].map((n) => ({ name: `t${n}`, payload: { n } })),
  );
  const [first, second] = await replicas.b.list(queue);
  await clientOf(replicas.a.url).updateTicket(second.id, { payload: { n: 0 } });

  expect(await replicas.b.drain(queue)).toEqual([second, first]);
});

test("runSchedule creates the ticket now, and leaves the ticks as they are", async () => {
  const [client, queue] = [clientOf(replicas.a.url), newQueue()];
  const ticket = {
    name: "digest",
    key: "k",
    priority: 2,
    payload: { n: 1 },
    tags: ["mail"],
    metadata: { by: "cron" },
  };
  const schedule = await schedulesOn(replicas.b).put(queue, yearly, { ticket });
  const { id, duplicate } = await client.runSchedule(queue);

  expect([duplicate, await client.runSchedule(queue)]).toEqual([false, { id, duplicate: true }]);
  expect(await client.ticket(id)).toMatchObject({ ...ticket, queue, state: "WAITING" });
  expect(await schedulesOn(replicas.b).list()).toEqual([schedule]);
  await expect(client.runSchedule("none")).rejects.toMatchObject({ reason: "SCHEDULE_NOT_FOUND" });
});
