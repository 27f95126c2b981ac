import { expect, test } from "vitest";
import { names } from "../support/api.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { workOn } from "../support/leases.ts";
import { configure, queueWith } from "../support/policies.ts";
import { idsOf } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();

const inputs = [
  { name: "a", priority: 2, payload: "\0" },
  { name: "b", priority: 0, payload: { n: 2, s: "\0" }, deadline: "2040-01-02T00:00:00Z" },
  { name: "c", priority: 1, payload: { n: -1.5 }, deadline: "2040-01-01T00:00:00Z" },
  { name: "d", priority: 0, payload: { n: "1" } },
];
const byPayload = { ordering: "PAYLOAD", payloadPath: ["n"] };
const orderings: [object, string][] = [
  [{ ordering: "PRIORITY" }, "bdca"],
  [{ ordering: "FIFO" }, "abcd"],
  [{ ordering: "AGING" }, "bdca"],
  [{ ordering: "DEADLINE" }, "cbad"],
  [byPayload, "cbad"],
  [{ ...byPayload, payloadDescending: true }, "bcad"],
];

test.each(orderings)("%j pages and serves %s", async (settings, order) => {
  const queue = await queueWith(replicas.a, settings, inputs);
  let after: string | undefined;
  for (const name of order) {
    const page = await replicas.b.call(
      `query ($after: String) { tickets(queue: "${queue}", first: 1, after: $after) { nodes { name } pageInfo { endCursor } } }`,
      { after },
    );
    expect(names(page.nodes)).toEqual([name]);
    after = page.pageInfo.endCursor;
  }
  expect(names(await replicas.b.drain(queue))).toEqual([...order]);
});

test.each(orderings)(
  "a change to %j re-ranks waiting, claimed and requeued tickets",
  async (settings, order) => {
    const { a, b } = replicas;
    const queue = await queueWith(a, { ordering: order === "abcd" ? "PRIORITY" : "FIFO" }, inputs);
    const ids = idsOf(await a.drain(queue, 1));
    const claims = await workOn(a).claim(queue, { limit: 2 });
    await configure(b, queue, settings);
    await workOn(a).release(claims.map(({ lease }) => lease));
    await workOn(a).requeue(queue, { where: { ids } });
    expect(names(await a.drain(queue))).toEqual([...order]);
  },
);

test("a SCHEDULED ticket comes due in its new place", async () => {
  const { a, b } = replicas;
  const queue = await queueWith(a, { ordering: "FIFO" }, [
    { name: "routine" },
    { name: "urgent", priority: -1, delayMs: 300 },
  ]);
  await configure(b, queue, {}, ["ORDERING"]);
  await expect.poll(async () => names(await a.list(queue))).toEqual(["urgent", "routine"]);
});

test("under AGING a routine ticket is served though urgent ones never run out", async () => {
  const { a, b } = replicas;
  const queue = await queueWith(a, { ordering: "AGING", agingMs: 50 });
  const [routine] = await a.create(queue, [{ name: "routine", priority: 4 }, { name: "urgent" }], "runAt");
  for (;;) {
    await a.create(queue, [{ name: "urgent" }]);
    const [{ name, runAt }] = await b.drain(queue, 1, 0, "name runAt");
    if (name === "routine") break;
    expect(Date.parse(runAt) - Date.parse(routine.runAt)).toBeLessThan(200);
  }
});

describeOnPostgres("from SQL", () => {
  test.each([
    '{"n":1e999}',
    '{"n":1e-999}',
    '{"n":1e-320}',
    '{"s":"\\ud800","n":1}',
    '{"s":"\\\\u0000","n":1}',
  ])("the payload %s is refused or ranked, and poisons no re-ranking", async (payload) => {
    const queue = await queueWith(replicas.a, {}, inputs);
    await replicas
      .sql("select ticketq.create_ticket('odd', payload => $1, queue => $2)", [payload, queue])
      .catch((error) => expect(error.hint).toBe("BAD_USER_INPUT"));
    await configure(replicas.b, queue, byPayload);
    expect(names(await replicas.a.drain(queue, 1))).toEqual(["c"]);
  });
});
