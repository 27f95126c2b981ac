import { expect, test } from "vitest";
import { type Data, newQueue } from "../support/api.ts";
import { hourMs, idsOf, numbered } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";
import { flowsOn } from "../support/workflows.ts";

const replicas = useReplicas();
const both = () => [flowsOn(replicas.a), flowsOn(replicas.b)];
const inMs = (ms: number) => new Date(Date.now() + ms).toISOString();

test("a claim brings the steps and signals, each with the first value of its name", async () => {
  const [a, b] = both();
  const { queue, id, lease } = await a.parent();
  const value = { text: "\0\ud800" };
  await a.save([
    { lease, name: "z", value },
    { lease, name: "a" },
    { lease, name: "z", value: 2 },
  ]);
  await b.save([{ lease, name: "z", value: 3 }]);
  await b.signal(id, "z", "first");
  await a.signal(id, "z", "second");
  await a.release([lease]);
  expect(await a.save([{ lease, name: "stale" }])).toEqual([{ outcome: "LEASE_LOST", state: "WAITING" }]);

  expect(
    await replicas.b.call(
      `mutation { claimTickets(queue: "${queue}") { ticket { steps { name value } signals { name value } } } }`,
    ),
  ).toEqual([
    {
      ticket: {
        steps: [
          { name: "z", value },
          { name: "a", value: null },
        ],
        signals: [{ name: "z", value: "first" }],
      },
    },
  ]);
});

test("a suspended ticket uses no attempt, and only its own signal brings it back to its old place", async () => {
  const [a, b] = both();
  const { queue, id, lease } = await a.parent({ maxAttempts: 1 });
  await a.add(queue, { name: "newer" });
  await a.suspend([{ lease, forSignal: "review", until: inMs(hourMs) }]);
  expect(await a.ticket(id, "state attempt worker")).toEqual({ state: "BLOCKED", attempt: 0, worker: null });
  expect(await a.complete([{ lease }])).toMatchObject([{ outcome: "LEASE_LOST" }]);

  expect(await b.signal(id, "other")).toEqual({ state: "BLOCKED" });
  expect(await b.signal(id, "review")).toEqual({ state: "WAITING" });
  expect(await a.claim(queue)).toMatchObject([{ ticket: { id, attempt: 1 } }]);
});

test.each([{}, { forSignal: "never" }])(
  "with %j it comes back when its time is up, and no sooner",
  async (wait) => {
    const [a, b] = both();
    const { queue, lease } = await a.parent();
    const until = inMs(500);
    await a.suspend([{ lease, until, ...wait }]);
    const [{ ticket }] = await b.claim(queue, { waitMs: 5000 });
    expect((await b.ticket(ticket.id, "startedAt")).startedAt >= until).toBe(true);
  },
);

test.each([
  {},
  { forChildren: true },
  { forSignal: "early" },
  { forAny: ["never", "early"] },
  { forSignal: "never", until: "2001-01-01T00:00:00Z" },
])("the wait %j is over already", async (wait) => {
  const [a] = both();
  const { id, lease } = await a.parent();
  await a.signal(id, "early");
  expect(await a.suspend([{ lease, ...wait }])).toEqual([{ outcome: "OK", state: "WAITING" }]);
});

test("a suspended ticket can expire", async () => {
  const [a] = both();
  const { id, lease } = await a.parent({ ttlMs: 700 });
  await a.suspend([{ lease, forSignal: "never" }]);
  await a.reaches(id, "CANCELLED EXPIRED");
});

test("a completed ticket takes a repeated signal, and refuses a new one", async () => {
  const [a] = both();
  const { id, lease } = await a.parent();
  await a.signal(id, "go");
  await a.complete([{ lease }]);
  expect(await a.signal(id, "go")).toEqual({ state: "COMPLETED" });
  await expect(a.signal(id, "late")).rejects.toMatchObject({ code: "CONFLICT" });
  await a.purgeOne(id);
  await expect(a.signal(id, "go")).rejects.toMatchObject({ code: "NOT_FOUND" });
});

test("bad steps and waits are refused by name, and change nothing", async () => {
  const [a] = both();
  const { id, lease } = await a.parent();
  await expect(
    a.save([
      { lease, name: "fine" },
      { lease, name: "" },
    ]),
  ).rejects.toThrow("inputs[1].name must have 1 to 255");
  await expect(a.save([{ lease, name: "big", value: "x".repeat(2 ** 20) }])).rejects.toThrow(
    "inputs[0].value may be at most",
  );
  await expect(a.suspend([{ lease, forChildren: true, forSignal: "s" }])).rejects.toThrow(
    "inputs[0].forSignal and forChildren",
  );
  await expect(a.signal(id, "\0")).rejects.toThrow("name may not contain U+0000");
  await expect(a.save(numbered(1001, { lease }))).rejects.toThrow(
    "inputs would pass the limits of one ticket",
  );
  expect(await a.ticket(id, "state steps { name }")).toEqual({ state: "CLAIMED", steps: [] });

  await a.save(numbered(1000, { lease }));
  await expect(a.save([{ lease, name: "one more" }])).rejects.toMatchObject({ code: "BAD_USER_INPUT" });
  expect(await a.signal(id, "counted apart")).toEqual({ state: "CLAIMED" });
});

test("steps may hold 16 MiB, and a claim takes only as many such tickets as fit in its answer", async () => {
  const [a] = both();
  const queue = newQueue();
  const ids = idsOf(await replicas.a.create(queue, numbered(4)));
  const leases = (await a.claim(queue, { limit: 4 })).map(({ lease }) => lease);
  const value = "x".repeat(1_040_000);
  for (const lease of leases) await a.save(numbered(15, { lease, value }));
  await a.release(leases);
  await a.signal(ids[0], "fits", value);
  await expect(a.signal(ids[0], "too much", value)).rejects.toThrow("16 MiB");

  const claims = await replicas.b.call(
    `mutation { claimTickets(queue: "${queue}", limit: 4) { ticket { steps { value } signals { value } } } }`,
  );
  expect(claims.map(({ ticket }: Data) => ticket.steps.length + ticket.signals.length)).toEqual([16]);
  await expect(
    replicas.a.call(`{ searchTickets(queue: "${queue}", where: {}) { nodes { steps { value } } } }`),
  ).rejects.toThrow("would not fit in one answer");
});

test("a query that goes round and round the links is refused", async () => {
  const [a] = both();
  const { id, lease } = await a.parent();
  await a.children(lease, "s", newQueue(), numbered(1000));
  const down = (inner: string) => `children(first: 1000) { nodes { ${inner} } }`;
  await expect(a.ticket(id, down(`parent { ${down(`parent { ${down("id")} }`)} }`))).rejects.toThrow(
    "would not fit in one answer",
  );
});
