import { hostname } from "node:os";
import { runInNewContext } from "node:vm";
import { expect, onTestFinished, test, vi } from "vitest";
import { type Job, PermanentError, ResultNotStoredError, type WorkOptions } from "../../src/client/node.ts";
import { type Data, newQueue } from "../support/api.ts";
import { clientOf } from "../support/clients.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();

/** Runs a handler on one ticket, until that has finished. */
async function runOnce(
  handler: (job: Job) => unknown,
  options: WorkOptions = { onFailure() {} },
  maxAttempts = 1,
) {
  const [client, queue, errors] = [clientOf(replicas.a.url), newQueue(), [] as Data[]];
  const { id } = await client.createTicket({ name: "job\u001b[2J", maxAttempts }, { queue });
  client.work(queue, (_, job) => handler(job), { onError: (error) => errors.push(error), ...options });
  return { client, id, errors, ticket: (await client.ticket(id, { waitMs: 15_000 }))! };
}

const thrower = (thrown: unknown) => () => Promise.reject(thrown);

function cycle(): object {
  const value: Data = {};
  value.self = value;
  return value;
}

test("a result or progress that has toJSON is stored as that", async () => {
  const value = { sentAt: new Date(0), links: [new URL("http://127.0.0.1/")] };
  const { ticket, errors } = await runOnce(({ progress }) => progress(value).then(() => value));
  const stored = { sentAt: "1970-01-01T00:00:00.000Z", links: ["http://127.0.0.1/"] };
  expect(ticket).toMatchObject({ state: "COMPLETED", result: stored, progress: stored, resultError: null });
  expect(errors).toEqual([]);
});

test.for<[string, () => unknown]>([
  ["Response", () => new Response("sent")],
  ["cycle", cycle],
  ["at most 1048576 bytes", () => "x".repeat(2 * 2 ** 20)],
  ["at most 1048576 bytes", () => "x".repeat(20 * 2 ** 20)],
  ["NaN", () => ({ mean: Number.NaN })],
  ["bigint", () => 1n],
  ["no thanks", () => ({ toJSON: () => JSON.parse("no thanks") })],
])("a result that cannot be stored (%s) completes its ticket, once, and says why", async ([why, result]) => {
  const { client, id, ticket, errors } = await runOnce(result, {}, 5);
  expect(ticket).toMatchObject({
    state: "COMPLETED",
    attempt: 1,
    result: null,
    resultError: expect.stringContaining(why),
  });
  expect(errors).toMatchObject([{ message: expect.stringContaining(id), inputPath: ["result"] }]);
  await expect(client.result(id)).rejects.toThrow(ResultNotStoredError);
});

test.for([cycle(), "x".repeat(20_000)])(
  "progress that cannot be stored is reported, and fails nothing (%#)",
  async (value) => {
    const { ticket, errors } = await runOnce(({ progress }) => void progress(value));
    expect(ticket).toMatchObject({ state: "COMPLETED", progress: null });
    expect(errors).toMatchObject([{ inputPath: ["progress"] }]);
  },
);

const refused = (port: number) => new Error(`connect ECONNREFUSED 127.0.0.1:${port}`);
const ownCause = new Error("again");
ownCause.cause = ownCause;

test.for<[unknown, string, RegExp | null]>([
  [new Error("plain"), "plain", /^Error: plain\n +at /],
  [
    new TypeError("fetch failed", { cause: refused(1) }),
    "fetch failed: connect ECONNREFUSED 127.0.0.1:1",
    /\nCaused by: Error: connect/,
  ],
  [
    new Error("sending: no route", { cause: new Error("no route") }),
    "sending: no route",
    /Caused by: Error: no route/,
  ],
  [
    new AggregateError([refused(1), refused(2)]),
    "connect ECONNREFUSED 127.0.0.1:1; connect ECONNREFUSED 127.0.0.1:2",
    /One of its errors/,
  ],
  [runInNewContext('new RangeError("from afar")'), "from afar", /^RangeError: from afar\n/],
  [ownCause, "again", /^Error: again/],
  [new Error("outer", { cause: cycle() }), "Error: outer", /^Error: outer/],
  [new SyntaxError(), "SyntaxError", /^SyntaxError/],
  ["text", "text", null],
  ["", "The handler threw a value that has no text.", null],
  [new Response(null, { status: 502 }), "Response with status 502", null],
  [{ status: 503 }, '{"status":503}', null],
])(
  "what is thrown gets a telling message, and its stacks as the detail (%#)",
  async ([thrown, message, detail]) => {
    const { ticket } = await runOnce(thrower(thrown));
    expect(ticket.failures).toMatchObject([{ message, detail: detail && expect.stringMatching(detail) }]);
  },
);

test("a PermanentError makes a dead letter at once", async () => {
  const { ticket } = await runOnce(thrower(new PermanentError("never")), { onFailure() {} }, 5);
  expect(ticket).toMatchObject({ state: "FAILED", attempt: 1 });
});

function consoleErrors(): unknown[] {
  const logged: unknown[] = [];
  const spy = vi.spyOn(console, "error").mockImplementation((entry) => logged.push(entry));
  onTestFinished(() => spy.mockRestore());
  return logged;
}

test("by default a failure is logged with its stack, and the worker is named for its process", async () => {
  const logged = consoleErrors();
  const { ticket, id } = await runOnce(thrower(new Error("broken")), {});
  expect(logged).toEqual([
    expect.stringMatching(new RegExp(`${id} \\(job\\\\u001b.*broken\n  Error: broken\n +at `)),
  ]);
  expect(ticket.failures).toMatchObject([{ worker: `${hostname()}:${process.pid}` }]);
});

test("a listener that throws or rejects keeps no ticket from being settled", async () => {
  const logged = consoleErrors();
  const options = { onFailure: () => JSON.parse("oops"), onError: async () => JSON.parse("oops") };
  expect((await runOnce(thrower("no"), options)).ticket.state).toBe("FAILED");
  expect((await runOnce(cycle, options)).ticket.state).toBe("COMPLETED");
  expect(logged).toHaveLength(2);
});
