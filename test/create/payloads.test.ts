import { expect, test } from "vitest";
import { newQueue, unwrap } from "../support/api.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();

/** Sends the JSON text untouched, and gives the payload as the create, a read and the drain each saw it. */
async function roundTrip(queue: string, payload: string, variable?: string): Promise<string[]> {
  const query = `mutation ${variable ? "($p: JSON)" : ""} {
    createTicket(queue: "${queue}", input: { name: "x", payload: ${payload} }) { payload }
    tickets(queue: "${queue}") { nodes { payload } }
    drainTickets(queue: "${queue}") { payload } }`;
  const response = await replicas.a.post(
    `{"query":${JSON.stringify(query)},"variables":{"p":${variable ?? null}}}`,
  );
  const { createTicket, tickets, drainTickets } = unwrap(await response.json());
  return [createTicket, ...tickets.nodes, ...drainTickets].map((ticket) => JSON.stringify(ticket.payload));
}

/** The first run of a query is interpreted, and later ones are compiled. */
async function thrice(check: (queue: string) => Promise<unknown>): Promise<void> {
  const queue = newQueue();
  for (let run = 0; run < 3; run++) await check(queue);
}

const scalars = [
  "null",
  "false",
  "0",
  '""',
  '"null"',
  '"a\\u0000b"',
  '"\\\\ \\" \\n 😀"',
  '"9007199254740993"',
  "9007199254740991",
  "0.1",
  "1e+300",
  '[1,[null],"x"]',
  "[]",
  "{}",
];
const objects = ['{"__proto__":{"a":1}}', '{"b":1,"a":{"constructor":2,"toJSON":3}}'];

test.each([...scalars, ...objects, '"\\ud800"', '{"\\u0000":1}'])(
  "the variable %s comes back the same",
  (json) => thrice(async (queue) => expect(await roundTrip(queue, "$p", json)).toEqual([json, json, json])),
);

test.each([...scalars, ...objects])("the literal %s comes back the same", (json) =>
  thrice(async (queue) =>
    expect(await roundTrip(queue, json.replace(/"(\w+)":/g, "$1:"))).toEqual([json, json, json]),
  ),
);

test("a variable inside a literal is filled in", () =>
  thrice(async (queue) => expect(await roundTrip(queue, "{ a: [$p] }", "7")).toContain('{"a":[7]}')));

test.each(["9007199254740993", "[-9007199254740993]", "0.12345678901234567890", "1e999", "1e-999"])(
  "%s is refused rather than rounded",
  async (json) => {
    const refusal = {
      code: "BAD_USER_INPUT",
      message: expect.stringMatching(/input\.payload .* as a string/),
    };
    await thrice((queue) => expect(roundTrip(queue, "$p", json)).rejects.toMatchObject(refusal));
    await thrice((queue) => expect(roundTrip(queue, json)).rejects.toMatchObject(refusal));
  },
);
