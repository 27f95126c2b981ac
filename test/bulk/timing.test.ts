import { describe, expect, test } from "vitest";
import { names, newQueue } from "../support/api.ts";
import { clientOf } from "../support/clients.ts";
import { workOn } from "../support/leases.ts";
import { claimed, claimFromBand, configure, grouped, queueWith, threeBands } from "../support/policies.ts";
import { createIn, eventsAfter, hourMs } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";
import { ids, inputs } from "../support/tickets.ts";

const replicas = useReplicas();
const later = "2999-01-01T00:00:00.000Z";

describe("rescheduleTickets", () => {
  test("runs a delayed ticket, or one that backs off, now", async () => {
    const [client, work] = [clientOf(replicas.a.url), workOn(replicas.b)];
    const queue = await queueWith(replicas.a, {}, [{ name: "retry" }, { name: "delayed", delayMs: hourMs }]);
    await work.fail([{ lease: (await work.claim(queue))[0].lease, message: "no", retryInMs: hourMs }]);
    const waiting = work.claim(queue, { limit: 9, waitMs: 10_000 });

    expect(await client.rescheduleTickets({ queue, state: "SCHEDULED" })).toMatchObject({
      count: 2,
      more: false,
    });
    expect(await waiting).toMatchObject([
      { ticket: { name: "retry", attempt: 2 } },
      { ticket: { name: "delayed" } },
    ]);
  });

  test("puts tickets off, and a series of calls ends", async () => {
    const client = clientOf(replicas.a.url);
    const queue = await queueWith(replicas.a, {}, [{ name: "soon" }, ...inputs(3, "t", { delayMs: hourMs })]);
    const feed = eventsAfter(replicas.b, queue, await replicas.a.cursor(queue), "kind");
    const putOff = (state: "WAITING" | "SCHEDULED") =>
      client.rescheduleTickets({ queue, state, runAt: new Date(later), limit: 2 });

    expect([await putOff("WAITING"), await putOff("SCHEDULED"), await putOff("SCHEDULED")]).toMatchObject([
      { count: 1 },
      { count: 2, more: true },
      { count: 1, more: false },
    ]);
    expect(await replicas.b.list(queue, "SCHEDULED", "runAt")).toEqual(Array(4).fill({ runAt: later }));
    await expect.poll(() => feed.values).toEqual(Array(4).fill({ kind: "RESCHEDULED" }));
  });

  test("says why it leaves a ticket as it is", async () => {
    const [client, queue] = [clientOf(replicas.a.url), newQueue()];
    const named = [
      ...(await createIn(replicas.a, queue, "CLAIMED", inputs(1))),
      ...ids(
        await replicas.a.create(queue, [
          { name: "t", ttlMs: hourMs },
          { name: "t", runAt: later },
        ]),
      ),
    ];
    const { count, skipped } = await client.rescheduleTickets({ queue, where: { ids: named }, runAt: later });

    expect([count, ...skipped.map(({ reason }) => reason)]).toEqual([
      0,
      "WRONG_STATE",
      "EXPIRED",
      "UNCHANGED",
    ]);
    await expect(
      client.rescheduleTickets({ queue, state: "WAITING", runAt: new Date("no") }),
    ).rejects.toThrow("runAt is an invalid Date");
  });
});

describe("moveTicketsToFront", () => {
  const toFront = (queue: string, name: string, state: "WAITING" | "SCHEDULED" = "WAITING") =>
    clientOf(replicas.a.url).moveTicketsToFront({ queue, state, where: { name } });

  test.each(["PRIORITY", "FIFO", "AGING", "DEADLINE", "PAYLOAD", "FAIR"])(
    "under %s, the latest move goes first",
    async (ordering) => {
      const queue = await queueWith(replicas.a, { ordering, payloadPath: ["n"] }, [
        ...grouped("a1 b1", { priority: -32_768, payload: { n: -1e300 }, deadline: "2001-01-01T00:00:00Z" }),
        ...grouped("a2", { priority: 9 }),
        ...grouped("b2", { priority: 9, delayMs: hourMs }),
      ]);
      await toFront(queue, "a2");
      await toFront(queue, "b2", "SCHEDULED");

      const line = ["b2", "a2", "a1", "b1"];
      expect(await replicas.b.list(queue, "WAITING", "name position")).toEqual(
        line.map((name, n) => ({ name, position: n + 1 })),
      );
      expect(
        names((await clientOf(replicas.b.url).tickets({ queue, where: { priority: 9 } })).nodes),
      ).toEqual(["b2", "a2"]);
      expect(claimed(await workOn(replicas.b).claim(queue, { limit: 9 }))).toEqual(line);
    },
  );

  test("no payload can get ahead of it", async () => {
    const queue = await queueWith(replicas.a, { ordering: "PAYLOAD", payloadPath: ["n"] }, [
      { name: "a", payload: { n: -Number.MAX_VALUE } },
      { name: "b" },
    ]);
    await toFront(queue, "b");

    expect(names(await replicas.b.drain(queue))).toEqual(["b", "a"]);
  });

  test("a ticket stays there through a retry and a change of ordering, until it is reprioritized", async () => {
    const [queue, work] = [await queueWith(replicas.a, {}, inputs(2)), workOn(replicas.b)];
    await toFront(queue, "t1");
    await work.fail([{ lease: (await work.claim(queue))[0].lease, message: "no", retryInMs: 0 }]);
    await configure(replicas.a, queue, { ordering: "AGING" });
    expect(names(await replicas.b.list(queue))).toEqual(["t1", "t0"]);

    await work.reprioritize(queue, 1, { state: "WAITING", where: { name: "t1" } });
    expect(names(await replicas.b.list(queue))).toEqual(["t0", "t1"]);
  });

  test("a ticket keeps its band, and its place in a strict group", async () => {
    const banded = await queueWith(replicas.a, { bands: threeBands }, inputs(2, "t", { priority: 2 }));
    const strict = await queueWith(replicas.a, { strictGroups: true }, grouped("a1 a2"));
    await toFront(banded, "t1");
    await toFront(strict, "a2");

    expect(claimed(await claimFromBand(replicas.b, banded, "low"))).toEqual(["t1", "t0"]);
    expect(names(await replicas.b.drain(strict))).toEqual(["a1", "a2"]);
  });

  test("a series of calls ends", async () => {
    const [client, queue] = [clientOf(replicas.a.url), await queueWith(replicas.a, {}, inputs(3))];
    const move = () => client.moveTicketsToFront({ queue, state: "WAITING", limit: 2 });

    expect([await move(), await move()]).toMatchObject([
      { count: 2, more: true },
      { count: 1, more: false },
    ]);
  });
});
