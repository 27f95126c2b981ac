import { expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { workOn } from "../support/leases.ts";
import { createIn, eventsAfter, hourMs } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();

test("a delayed ticket is handed out once it is due, and no sooner", async () => {
  const queue = newQueue();
  const [{ runAt, createdAt }] = await replicas.a.create(
    queue,
    [{ name: "job", delayMs: 150 }],
    "runAt createdAt",
  );
  expect(Date.parse(runAt) - Date.parse(createdAt)).toBe(150);
  const [{ expiresAt }] = await workOn(replicas.b).claim(queue, { waitMs: 5000, leaseMs: hourMs });
  const lateMs = Date.parse(expiresAt) - hourMs - Date.parse(runAt);
  expect(lateMs).toBeGreaterThanOrEqual(0);
  expect(lateMs).toBeLessThan(1000);
});

test("runAt takes any offset, and one in the past is due now", async () => {
  const inputs = [
    { name: "later", runAt: "2999-01-01T02:00:00+02:00" },
    { name: "now", runAt: "2001-01-01T00:00:00Z" },
  ];
  expect(await replicas.a.create(newQueue(), inputs, "state runAt")).toMatchObject([
    { state: "SCHEDULED", runAt: "2999-01-01T00:00:00.000Z" },
    { state: "WAITING" },
  ]);
});

test.each(["SCHEDULED", "WAITING", "CLAIMED"])("a %s ticket holds its key", async (state) => {
  const queue = newQueue();
  const [id] = await createIn(replicas.a, queue, state, [{ name: "job", key: "k", payload: { a: 1, b: 2 } }]);
  const same = { name: "job", key: "k", payload: { b: 2, a: 1 }, delayMs: 2 * hourMs };
  expect(await replicas.b.create(queue, [same], "id state")).toEqual([{ id, state }]);
  for (const other of [{ name: "other" }, { group: "g" }, { payload: 1 }]) {
    await expect(replicas.b.create(queue, [{ ...same, ...other }])).rejects.toMatchObject({
      code: "CONFLICT",
    });
  }
});

test.each(["COMPLETED", "DRAINED", "FAILED", "CANCELLED"])(
  "a %s ticket has given up its key",
  async (state) => {
    const queue = newQueue();
    await createIn(replicas.a, queue, state, [{ name: "job", key: "k" }]);
    expect(await replicas.b.create(queue, [{ name: "new", key: "k" }], "name")).toEqual([{ name: "new" }]);
  },
);

test("50 creates with one key beside workers all get a ticket, and never make two unfinished", async () => {
  const queue = newQueue();
  const events = eventsAfter(replicas.a, queue, await replicas.a.cursor(queue));
  const given = new Set<string>();
  await Promise.all(
    [replicas.a, replicas.b].flatMap((api) =>
      Array.from({ length: 5 }, async () => {
        for (let n = 0; n < 5; n++) {
          given.add((await api.create(queue, [{ name: "job", key: "k" }]))[0].id);
          await workOn(api).complete((await workOn(api).claim(queue)).map(({ lease }) => ({ lease })));
        }
      }),
    ),
  );
  await expect
    .poll(() => events.values.map(({ kind }) => kind).join(" "))
    .toBe(Array(given.size).fill("CREATED CLAIMED COMPLETED").join(" "));
});
