import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { names, newQueue } from "../support/api.ts";
import { useReplicas } from "../support/servers.ts";
import { inputs, times, waitingDrain } from "../support/tickets.ts";

// The fallback poll is an interval. With it stopped, a lost wake-up hangs instead of passing late.
beforeAll(() => void vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] }));
afterAll(() => void vi.useRealTimers());
const replicas = useReplicas();

test("a wait that nothing ends answers with no tickets", async () => {
  const start = performance.now();
  expect(await replicas.a.drain(newQueue(), 1, 100)).toEqual([]);
  expect(performance.now() - start).toBeGreaterThan(95);
});

test("one create on the other replica serves many waiting drains, first come first served", async () => {
  const queue = newQueue();
  const socket = replicas.a.socket();
  const drains = await times(20, () => waitingDrain(socket, queue));
  await replicas.b.create(queue, inputs(20));
  expect(names((await Promise.all(drains.map(({ answer }) => answer))).flat())).toEqual(names(inputs(20)));
});

test("a drain that races a create on the other replica never needs the poll", async () => {
  const queue = newQueue();
  for (let round = 0; round < 150; round++) {
    const [created, drained] = await Promise.all([
      replicas.b.create(queue, inputs(1)),
      replicas.a.drain(queue, 1, 60_000),
    ]);
    expect(drained).toEqual(created);
  }
});

/** Each starts a request, and gives the way to walk out on it. */
const departures: Record<string, (query: string) => () => unknown> = {
  "aborted its HTTP request"(query) {
    const abort = new AbortController();
    const answer = replicas.a.call(query, {}, abort.signal).catch(() => {});
    return () => Promise.all([abort.abort(), answer]);
  },
  "completed its WebSocket operation": (query) => replicas.a.socket().subscribe(query).stop,
  "closed its WebSocket"(query) {
    const socket = replicas.a.socket();
    socket.subscribe(query);
    return () => socket.client.dispose();
  },
};

test.each(Object.entries(departures))("a caller that %s takes nothing", async (_, start) => {
  const { a } = replicas;
  const [queue, marker] = [newQueue(), newQueue()];
  const leave = start(`mutation {
    createTicket(queue: "${marker}", input: { name: "arrived" }) { id }
    drainTickets(queue: "${queue}", waitMs: 60000) { id } }`);
  await a.drain(marker, 1, 60_000);
  await a.drain(queue);
  await leave();
  const { answer } = await waitingDrain(a.socket(), queue);
  await a.create(queue, inputs(2));
  expect(names(await answer)).toEqual(["t0"]);
  expect(names(await a.list(queue))).toEqual(["t1"]);
});
