import { setTimeout as sleep } from "node:timers/promises";
import { context, propagation, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { W3CTraceContextPropagator } from "@opentelemetry/core";
import { InMemorySpanExporter, SimpleSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import * as bundled from "ticketq/client";
import { expect, onTestFinished, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { clientOf, proxyTo, range } from "../support/clients.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();

function startSdk() {
  const exporter = new InMemorySpanExporter();
  trace.setGlobalTracerProvider(
    new TracerProvider({ spanProcessors: [new SimpleSpanProcessor({ exporter })] }),
  );
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  propagation.setGlobalPropagator(new W3CTraceContextPropagator());
  onTestFinished(() => {
    for (const api of [trace, context, propagation]) api.disable();
  });
  const spans = () => exporter.getFinishedSpans();
  /** The names of a span and its ancestors, from the root. */
  function pathOf(spanId: string | undefined): string[] {
    const span = spans().find((each) => each.spanContext().spanId === spanId);
    return span ? [...pathOf(span.parentSpanContext?.spanId), span.name] : [];
  }
  return { spans, paths: () => spans().map((span) => pathOf(span.spanContext().spanId).join(" > ")) };
}

const inSpan = <T>(name: string, work: () => T): Promise<Awaited<T>> =>
  trace.getTracer("app").startActiveSpan(name, (span) => Promise.try(work).finally(() => span.end()));

test("without an SDK a ticket is left as it is", async () => {
  const client = clientOf(replicas.a.url);
  const { id } = await client.createTicket({ name: "n" }, { queue: newQueue() });
  expect(await client.ticket(id)).toMatchObject({ metadata: null });
});

test("creates that merge into one message each keep their own trace", async () => {
  const [{ paths }, queue, proxy] = [startSdk(), newQueue(), await proxyTo(replicas.a.url)];
  const producer = clientOf(proxy.url);
  await Promise.all(
    range(20).map((n) => inSpan(`request ${n}`, () => producer.createTicket({ name: `${n}` }, { queue }))),
  );
  expect(proxy.answers).toBe(1);
  await inSpan("start-up", () =>
    clientOf(replicas.b.url).work(queue, ({ name }) => inSpan(`query ${name}`, () => {}), { concurrency: 7 }),
  );
  await expect
    .poll(paths)
    .toEqual(
      expect.arrayContaining(
        range(20).map((n) => `request ${n} > send ${queue} > process ${queue} > query ${n}`),
      ),
    );
});

test("one trace runs through a retry, a suspension and children", async () => {
  const [{ spans, paths }, queue, client] = [startSdk(), newQueue(), clientOf(replicas.a.url)];
  await client.configureQueue(queue, { retryDelayMs: 1 });
  client.work(
    queue,
    async ({ name, attempt }, job) => {
      if (name === "child") return;
      if (attempt === 1) throw new RangeError("first try");
      await job.children("parts", [{ name: "child" }, { name: "child" }]);
    },
    { onFailure() {} },
  );
  const { id } = await inSpan("request", () => client.createTicket({ name: "parent" }, { queue }));
  await client.result(id);

  const run = `request > send ${queue} > process ${queue}`;
  const child = `${run} > send ${queue} > process ${queue}`;
  expect(paths().sort()).toEqual([
    "request",
    `request > send ${queue}`,
    run,
    run,
    run,
    `${run} > send ${queue}`,
    child,
    child,
  ]);
  expect(spans().filter(({ status }) => status.code === SpanStatusCode.ERROR)).toMatchObject([
    {
      kind: SpanKind.CONSUMER,
      status: { message: "first try" },
      attributes: {
        "messaging.system": "ticketq",
        "messaging.operation.type": "process",
        "messaging.destination.name": queue,
        "messaging.message.id": id,
        "error.type": "RangeError",
      },
    },
  ]);
});

test("a batch is linked to the trace of each ticket, also from the bundled client", async () => {
  const [{ spans }, queue, client] = [startSdk(), newQueue(), bundled.createClient({ url: replicas.a.url })];
  onTestFinished(() => client.close());
  await Promise.all(range(3).map(() => client.createTicket({ name: "n" }, { queue })));
  client.workInBatches(queue, () => {}, { size: 3 });
  await expect.poll(() => spans().length).toBe(4);
  const ids = spans().map((span) => span.spanContext().spanId);
  expect(spans()[3]!.links.map((link) => link.context.spanId)).toEqual(ids.slice(0, 3));
});

test.for<[string, () => Promise<never>]>([
  ["late", () => sleep(100).then(() => Promise.reject(new Error("late")))],
  ["timed out", () => new Promise(() => {})],
])(
  "a batch's span waits for outcomes that are promises, and tells of their failure: %s",
  async ([message, outcome]) => {
    const [{ spans }, queue, client] = [startSdk(), newQueue(), clientOf(replicas.a.url)];
    await client.createTickets(
      range(2).map(() => ({ name: "n", maxAttempts: 1, timeoutMs: 1000 })),
      { queue },
    );
    const pool = client.workInBatches(queue, (tickets) => tickets.map(outcome), { size: 2, onFailure() {} });
    await expect.poll(() => spans()[1]?.status.message).toContain(message);
    await pool.stop({ graceMs: 0 });
  },
);

test("a ticket's own metadata is kept, and a repeat in another trace is still a repeat", async () => {
  const [, queue, client] = [startSdk(), newQueue(), clientOf(replicas.a.url)];
  const given = [{ mine: 1 }, "text", [1], { large: "x".repeat(8170) }];
  const create = () =>
    client.createTickets(
      given.map((metadata) => ({ name: "n", metadata })),
      { queue, requestId: "r" },
    );
  expect(await create()).toEqual(await create());
  expect((await client.drainTickets({ queue })).map(({ metadata }) => metadata)).toEqual([
    { mine: 1, traceparent: expect.stringMatching(/^00-/) },
    ...given.slice(1),
  ]);
  await expect(client.createTicket({ name: "n", metadata: { n: 1n } })).rejects.toMatchObject({
    inputPath: ["metadata"],
  });
});
