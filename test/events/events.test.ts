import { expect, test } from "vitest";
import type WebSocket from "ws";
import { type Api, type Data, newQueue } from "../support/api.ts";
import { useReplicas } from "../support/servers.ts";
import { ids, inputs, times } from "../support/tickets.ts";

const replicas = useReplicas();
const follow = (socket: ReturnType<Api["socket"]>, queue: string, after: string, kinds?: string[]) =>
  socket.subscribe(
    "subscription ($queue: String!, $after: String, $kinds: [TicketEventKind!]) { ticketEvents(queue: $queue, after: $after, kinds: $kinds) { kind ticketId cursor } }",
    { queue, after, kinds },
  );
const ticketIds = (events: Data[]) => events.map((event) => event.ticketId);

test("a subscriber resumes on the other replica from the middle of a batch", async () => {
  const { a, b } = replicas;
  const queue = newQueue();
  const first = follow(a.socket(), queue, await a.cursor(queue));
  const early = await a.create(queue, inputs(5));
  await expect.poll(() => first.values.length).toBe(5);
  first.stop();
  const late = await a.create(queue, inputs(2));
  const second = follow(b.socket(), queue, first.values[1].cursor);
  await expect.poll(() => ticketIds(second.values)).toEqual(ids([...early.slice(2), ...late]));
});

test("under concurrent writers every subscriber sees each event once, in one order", async () => {
  const { a, b } = replicas;
  const queue = newQueue();
  const after = await a.cursor(queue);
  const [onA, onB] = [follow(a.socket(), queue, after), follow(b.socket(), queue, after)];
  const created: Data[] = [];
  await times(12, async (writer) => {
    for (let round = 0; round < 15; round++) {
      created.push(...(await (writer % 2 ? a : b).create(queue, inputs(2))));
      await (writer % 3 ? a : b).drain(queue, 2);
    }
  });
  await a.drain(queue);
  const late = follow(b.socket(), queue, after);
  await expect.poll(() => [onA, onB, late].map(({ values }) => values.length)).toEqual([720, 720, 720]);
  expect(onB.values).toEqual(onA.values);
  expect(late.values).toEqual(onA.values);
  for (const { id } of created) {
    expect(onA.values.filter((event) => event.ticketId === id).map((event) => event.kind)).toEqual([
      "CREATED",
      "DRAINED",
    ]);
  }
});

test("kinds picks the events, and other queues stay out", async () => {
  const { a, b } = replicas;
  const [queue, other] = [newQueue(), newQueue()];
  const drains = follow(b.socket(), queue, await a.cursor(queue), ["DRAINED"]);
  for (const name of [other, queue]) await a.create(name, inputs(200));
  await a.drain(other, 1);
  const drained = await a.drain(queue, 2);
  await expect.poll(() => ticketIds(drains.values)).toEqual(ids(drained));
});

test("each event's ticket is read afresh", async () => {
  const { a, b } = replicas;
  const queue = newQueue();
  const { values } = b
    .socket()
    .subscribe(
      `subscription { ticketEvents(queue: "${queue}", after: "${await a.cursor(queue)}") { ticket { state } } }`,
    );
  await a.create(queue, inputs(1));
  await expect.poll(() => values.length).toBe(1);
  await a.drain(queue);
  await expect.poll(() => values.map((event) => event.ticket.state)).toEqual(["WAITING", "DRAINED"]);
});

test("a subscriber that stops reading during 50,000 events holds nobody up, and catches up", async () => {
  const { a, b } = replicas;
  const queue = newQueue();
  const after = await a.cursor(queue);
  const socket = b.socket();
  const connected = new Promise<WebSocket>((resolve) =>
    socket.client.on("connected", (ws) => resolve(ws as WebSocket)),
  );
  const [slow, quick] = [follow(socket, queue, after), follow(b.socket(), queue, after)];
  const created = await a.create(queue, inputs(1));
  await expect.poll(() => slow.values.length).toBe(1);
  (await connected).pause();
  for (let batch = 0; batch < 5; batch++) created.push(...(await a.create(queue, inputs(10_000), "id")));
  await expect.poll(() => quick.values.length).toBe(50_001);
  expect(slow.values.length).toBeLessThan(50_001);
  (await connected).resume();
  await expect.poll(() => slow.values.length).toBe(50_001);
  for (const { values } of [slow, quick]) expect(ticketIds(values).join() === ids(created).join()).toBe(true);
});
