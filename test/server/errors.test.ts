import { readFile } from "node:fs/promises";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { reasonsByCode } from "../../src/model/errors.ts";
import { type Data, newQueue } from "../support/api.ts";
import { clientOf } from "../support/clients.ts";
import { queueWith } from "../support/policies.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();

/** The first error, which must be the same whether the operation is interpreted or compiled. */
async function errorOf(query: string, variables?: object): Promise<Data> {
  const errors = [];
  for (let run = 0; run < 3; run++) errors.push((await replicas.a.result(query, variables)).errors[0]);
  const [first, ...later] = errors.map(({ message, extensions }) => ({ message, ...extensions }));
  expect(later).toEqual([first, first]);
  return first;
}

const create = "mutation ($list: [TicketInput!]!) { createTickets(inputs: $list) { id } }";
const month = 30 * 86_400_000;

test.for<[object, string, string, string]>([
  [{ name: "" }, "name", "INVALID_VALUE", "must have 1 to 1024 characters"],
  [{ name: 7 }, "name", "INVALID_VALUE", "must be text, not 7"],
  [{}, "name", "MISSING_VALUE", "is missing"],
  [{ name: "x", to: "ada" }, "to", "UNKNOWN_FIELD", "is not a known field. The fields are deadline,"],
  [{ name: "x", priority: "1" }, "priority", "INVALID_VALUE", 'must be a whole number, not "1"'],
  [{ name: "x", delayMs: month }, "delayMs", "TOO_LARGE", "about 24 days. Give runAt for a later time"],
  [{ name: "x", runAt: "2031-03-04T05:06:07" }, "runAt", "INVALID_VALUE", "with an offset"],
  [{ name: "x", payload: "x".repeat(2 ** 20) }, "payload", "TOO_LARGE", "at most 1048576 bytes"],
])(
  "a bad input is named by its path, first in the message too (%#)",
  async ([input, field, reason, text]) => {
    const error = await errorOf(create, { list: [{ name: "good" }, input] });
    expect(error).toMatchObject({
      code: "BAD_USER_INPUT",
      reason,
      path: ["inputs", 1, field],
      applied: false,
    });
    expect(error.message).toMatch(
      new RegExp(`^inputs\\[1\\]\\.${field} .*${text}|^inputs\\[1\\]\\.${field} ${text}`),
    );
  },
);

test.for<[string, object, unknown[], string]>([
  [
    `mutation ($n: String!) { createTickets(inputs: [{ name: $n }, { name: $n, delayMs: ${month} }]) { id } }`,
    { n: "x" },
    ["inputs", 1, "delayMs"],
    "TOO_LARGE",
  ],
  [
    'mutation ($d: Int) { createTicket(input: { name: "x", delayMs: $d }) { id } }',
    { d: month },
    ["input", "delayMs"],
    "TOO_LARGE",
  ],
  ["mutation ($n: Int = 1) { drainTickets(limit: $n) { id } }", { n: null }, ["limit"], "MISSING_VALUE"],
  ["{ tickets(state: LATE) { nodes { id } } }", {}, ["state"], "INVALID_VALUE"],
  [
    'mutation { configureQueue(name: "q", settings: { bands: [{ name: "a b", maxPriority: 0, weight: 1 }] }) { id } }',
    {},
    ["settings", "bands", 0, "name"],
    "INVALID_VALUE",
  ],
])("the path leads through the arguments of %s", async ([query, variables, path, reason]) => {
  expect(await errorOf(query, variables)).toMatchObject({ reason, path, applied: false });
});

test("a refusal by the database has its reason and the caller's own path", async () => {
  const queue = await queueWith(replicas.a, { maxSize: 2 }, [{ name: "holder", key: "k" }]);
  const client = clientOf(replicas.a.url);
  const [fine, clash] = [{ name: "fine" }, { name: "other", key: "k" }];
  const conflict = { code: "CONFLICT", reason: "KEY_IN_USE", applied: false };
  await expect(client.createTickets([fine, clash], { queue })).rejects.toMatchObject({
    ...conflict,
    inputPath: ["inputs", 1, "key"],
  });
  for (const options of [{ queue }, { queue, requestId: "r" }])
    await expect(client.createTicket(clash, options)).rejects.toMatchObject({
      ...conflict,
      inputPath: ["input", "key"],
    });
  await expect(client.createTickets([fine, fine], { queue })).rejects.toMatchObject({
    reason: "QUEUE_FULL",
    applied: false,
  });
});

test("an error in reading a mutation's answer says that the mutation was applied", async () => {
  const queue = newQueue();
  const error = await errorOf(`mutation { pauseQueue(name: "${queue}") { history(minutes: 0) { at } } }`);
  expect(error).toMatchObject({ path: ["minutes"], applied: true });
  expect(await clientOf(replicas.a.url).queue(queue)).toMatchObject({ paused: true });
});

test("the client says that an operation was applied if any of its fields was", async () => {
  const both = `mutation { a: createTicket(input: { name: "" }) { id } b: pauseQueue(name: "${newQueue()}") { id } }`;
  await expect(clientOf(replicas.a.url).request(both)).rejects.toMatchObject({ applied: true });
});

test("whatever is sent as an input is stored, or refused with a path", async () => {
  const field = fc.constantFrom(
    "name",
    "priority",
    "key",
    "group",
    "delayMs",
    "runAt",
    "maxAttempts",
    "other",
  );
  const input = fc.oneof(fc.jsonValue(), fc.dictionary(field, fc.jsonValue({ maxDepth: 1 })));
  const property = fc.property(input, async (given) => {
    const { errors } = await replicas.a.result(create, { list: [given] });
    if (errors) expect(errors[0].extensions.path.slice(0, 2)).toEqual(["inputs", 0]);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  "2031-03-04 05:06:07+00:00",
  "2031-03-04T05:06:07+0000",
  "2031-03-04 07:06:07.000000+02",
  "2031-03-03t23:36:07-0530",
])("%s is a DateTime", async (runAt) => {
  expect(await replicas.a.create(newQueue(), [{ name: "x", runAt }], "runAt")).toEqual([
    { runAt: "2031-03-04T05:06:07.000Z" },
  ]);
});

test.each(["2031-03-04 05:06:07", "2031-03-04", "2031-02-30T05:06:07+0000", "2031-03-04T05:06:07+000"])(
  "%s is not",
  async (runAt) => {
    await expect(replicas.a.create(newQueue(), [{ name: "x", runAt }])).rejects.toThrow("RFC 3339");
  },
);

test("the docs list every reason", async () => {
  const text = await readFile("docs/errors.md", "utf8");
  expect(
    Object.values(reasonsByCode)
      .flat()
      .filter((reason) => !text.includes(`\`${reason}\``)),
  ).toEqual([]);
});
