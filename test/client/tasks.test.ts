import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { defineTask, ResultNotStoredError } from "../../src/client/node.ts";
import { type Data, newQueue } from "../support/api.ts";
import { clientOf } from "../support/clients.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();
const quiet = { onFailure() {}, onError() {} };

describe.each<[string, Data, Data]>([
  [
    "zod",
    z.object({ to: z.array(z.email()), day: z.string().transform((text) => new Date(text)) }),
    z.object({ year: z.number() }),
  ],
  [
    "valibot",
    v.object({
      to: v.array(v.pipe(v.string(), v.email())),
      day: v.pipe(
        v.string(),
        v.transform((text) => new Date(text)),
      ),
    }),
    v.object({ year: v.number() }),
  ],
])("with schemas of %s", (_, payload, result) => {
  function scene() {
    const [client, task] = [
      clientOf(replicas.a.url),
      defineTask({ name: "mail", queue: newQueue(), payload, result }),
    ];
    return { client, task, calls: client.task(task), good: { to: ["a@example.com"], day: "2030-06-01" } };
  }

  test("the handler gets the parsed payload, and the producer the result", async () => {
    const { client, task, calls, good } = scene();
    client.workTasks([task.handler(({ payload }: Data) => ({ year: payload.day.getUTCFullYear() }))]);
    expect(await calls.result((await calls.create(good)).id)).toEqual({ year: 2030 });
  });

  test("a producer's bad payload is refused by its field, and nothing is stored", async () => {
    const { client, task, calls, good } = scene();
    const bad = { ...good, to: ["a@example.com", "nobody"] };
    await expect(calls.create(bad)).rejects.toMatchObject({
      code: "BAD_USER_INPUT",
      inputPath: ["payload", "to", 1],
    });
    await expect(calls.createMany([{ payload: good }, { payload: bad }])).rejects.toThrow(
      "items[1].payload.to[1]: ",
    );
    expect(await client.queue(task.queue)).toBeNull();
  });

  test("a stored payload that fails the schema is a dead letter at once", async () => {
    const { client, task, good } = scene();
    const { id } = await client.createTicket(
      { name: "mail", payload: { ...good, day: 5 } },
      { queue: task.queue },
    );
    client.workTasks([task.handler(() => expect.unreachable())], quiet);
    await expect(client.result(id)).rejects.toThrow("FAILED: payload.day: ");
    expect(await client.ticket(id)).toMatchObject({ attempt: 1 });
  });

  test("a result that fails the schema is not stored, and its work is not done again", async () => {
    const { client, task, calls, good } = scene();
    client.workTasks([task.handler(() => ({ year: new Date() }))], quiet);
    const error: Data = await calls.result((await calls.create(good)).id).catch((error) => error);
    expect(error).toBeInstanceOf(ResultNotStoredError);
    expect(error.ticket).toMatchObject({ attempt: 1, resultError: expect.stringContaining("result.year: ") });
  });
});

test("one pool routes by name, and a workflow's children may be tasks", async () => {
  const [client, queue] = [clientOf(replicas.a.url), newQueue()];
  const square = defineTask({ name: "square", queue, payload: z.number(), result: z.number() });
  const sum = defineTask({ name: "sum", queue, payload: z.void(), result: z.number() });
  client.workTasks([
    square.handler(({ payload }) => payload ** 2),
    sum.handler(async (_, job) => {
      const [a, b] = await job.children<number>("squares", [await square.input(3), await square.input(4)]);
      return a! + b!;
    }),
  ]);
  expect(await client.task(sum).result((await client.task(sum).create()).id)).toBe(25);
});

test("a create's fields override the task's defaults", async () => {
  const client = clientOf(replicas.a.url);
  const task = defineTask({
    name: "n",
    queue: newQueue(),
    defaults: { priority: 4, maxAttempts: 2, delayMs: 60_000 },
  });
  const created = await client.task(task).createMany([
    { payload: 1, priority: undefined },
    { payload: 2, priority: 1, runAt: new Date(0) },
  ]);
  expect(await Promise.all(created.map(({ id }) => client.ticket(id)))).toMatchObject([
    { priority: 4, maxAttempts: 2, state: "SCHEDULED" },
    { priority: 1, maxAttempts: 2, state: "WAITING" },
  ]);
});

test.for<[Data, unknown, unknown]>([
  [z.coerce.number().default(5), undefined, 5],
  [z.number().nullable().default(5), undefined, 5],
  [z.coerce.date().optional(), undefined, undefined],
  [z.string().nullish(), null, null],
])("a handler gets what the schema makes of an absent payload (%#)", async ([payload, given, expected]) => {
  const [client, task] = [clientOf(replicas.a.url), defineTask({ name: "n", queue: newQueue(), payload })];
  client.workTasks([task.handler(({ payload }) => String(payload))]);
  expect(await client.result((await client.task(task).create(given)).id)).toBe(String(expected));
});

test("an unknown name waits for a worker that knows it, without using an attempt", async () => {
  const [client, queue, errors] = [clientOf(replicas.a.url), newQueue(), [] as Data[]];
  const [old, added] = [
    defineTask({ name: "old", queue }),
    defineTask({ name: "constructor", queue, defaults: { maxAttempts: 1 } }),
  ];
  const before = client.workTasks([old.handler(() => "old")], { onError: (error) => errors.push(error) });
  const { id } = await client.task(added).create(null);
  await expect.poll(() => errors[1]?.message).toContain('no handler for the task "constructor"');
  await before.stop();
  client.workTasks([added.handler(({ attempt }) => attempt)]);
  expect(await client.result(id)).toBe(1);
});

const [a, b] = [defineTask({ name: "a" }), defineTask({ name: "b", queue: "other" })];
const nothing = () => {};

test.for<[string, (client: Data) => unknown]>([
  ["payload must be a Standard Schema", () => defineTask({ name: "n", payload: { type: "object" } as Data })],
  ["priority is no option", () => defineTask({ name: "n", priority: 1 } as Data)],
  ["name must be a string", () => defineTask({} as Data)],
  ["queue is no option", (client) => client.task(a).create(1, { queue: "other" })],
  ["task must be what defineTask gave", (client) => client.task("a")],
  ["handlers must be a list", (client) => client.workTasks([])],
  ["handlers[1] is for queue other", (client) => client.workTasks([a.handler(nothing), b.handler(nothing)])],
  ["handlers[1] is the second", (client) => client.workTasks([a.handler(nothing), a.handler(nothing)])],
])("a slip is refused: %s", async ([message, slip]) => {
  await expect(async () => slip(clientOf(replicas.a.url))).rejects.toThrow(message);
});
