import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { type Handler, PermanentError, SignalTimeoutError } from "../../src/client/node.ts";
import { type Data, newQueue } from "../support/api.ts";
import { cliAt } from "../support/cli.ts";
import { clientOf, proxyTo } from "../support/clients.ts";
import { numbered } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";
import { flowsOn } from "../support/workflows.ts";

const replicas = useReplicas();
const quiet = { onFailure() {} };

/** Starts one worker with one place, and gives it a ticket. */
async function start(handler: Handler<Data, Data>, input: object = {}, url = replicas.a.url) {
  const [client, queue, errors] = [clientOf(replicas.b.url), newQueue(), [] as unknown[]];
  await client.configureQueue(queue, { retryDelayMs: 0 });
  clientOf(url).work(queue, handler, { ...quiet, onError: (error) => errors.push(error) });
  const { id } = await client.createTicket({ name: "parent", ...input }, { queue });
  return {
    client,
    queue,
    id,
    errors,
    result: () => client.result<Data>(id),
    blocked: () => flowsOn(replicas.a).reaches(id, "BLOCKED"),
  };
}

test("each wait frees the worker's place and uses no attempt, and each step runs once", async () => {
  const ran: string[] = [];
  const { client, id, errors, result } = await start(
    async ({ name, payload }, { step, children, waitForSignal, sleep }) => {
      if (name === "page") return payload * 2;
      const pages = await step("split", () => ran.push("split") && [1, 2, 3]);
      const doubled = await children(
        "read",
        pages.map((payload: number) => ({ name: "page", payload })),
      );
      await step("ask", () => client.signalTicket(id, "other"));
      const { approved } = await waitForSignal("review", { timeoutMs: 60_000 });
      await sleep("cool-off", 50);
      return { doubled, approved };
    },
    { maxAttempts: 1 },
  );
  await expect.poll(async () => (await client.ticketWorkflow(id))?.steps.at(-1)?.name).toBe("review");
  expect(
    await cliAt(replicas.a.url).run("signal", id, "review", "--value", '{"approved": true}'),
  ).toMatchObject({ code: 0 });

  expect(await result()).toEqual({ doubled: [2, 4, 6], approved: true });
  expect([ran, errors]).toEqual([["split"], []]);
  expect((await client.linkedTickets(id, "children"))?.nodes.map(({ result }) => result)).toEqual([2, 4, 6]);
  expect((await cliAt(replicas.a.url).run("show", id)).stdout).toMatch(/children +3 completed/);
});

test("a retry runs only the steps that were not stored, and a step gives the same value in every run", async () => {
  const seen: unknown[] = [];
  let runs = 0;
  const { result } = await start(async ({ attempt }, job) => {
    seen.push(
      await job.step("first", () => ({ at: new Date(0), runs: ++runs })),
      await job.step("nothing", () => {}),
    );
    return job.step("flaky", () => (attempt < 2 ? Promise.reject(new Error("no")) : "done"));
  });
  expect(await result()).toBe("done");
  const first = { at: "1970-01-01T00:00:00.000Z", runs: 1 };
  expect(seen).toEqual([first, null, first, null]);
});

test("a try and catch cannot swallow a suspension, and the signal of the suspended run aborts", async () => {
  const path: string[] = [];
  const { result } = await start(async (_, job) => {
    job.signal.addEventListener("abort", () => path.push(job.signal.reason.message));
    try {
      await job.sleep("nap", 20);
    } catch {
      path.push("caught");
    }
    path.push("after");
  });
  await result();
  expect(path).toEqual(["The ticket is suspended.", "after"]);
});

test("steps beside a wait or a failure are stored before the run ends", async () => {
  const ran: string[] = [];
  const { result } = await start(async ({ name, attempt }, job) => {
    if (name !== "parent") return name;
    const slow = (step: string) => job.step(step, () => sleep(100).then(() => ran.push(step)));
    await Promise.all([slow("beside a failure"), attempt === 1 && Promise.reject(new Error("no"))]);
    const [, one, two] = await Promise.all([
      job.sleep("nap", 10),
      job.children("one", [{ name: "a" }]),
      job.children("two", [{ name: "b" }, { name: "c" }]),
      slow("beside a wait").then(() => slow("next")),
    ]);
    return [one, two];
  });
  expect(await result()).toEqual([["a"], ["b", "c"]]);
  expect(ran).toEqual(["beside a failure", "beside a wait", "next"]);
});

test("each branch goes on when its own wait is over, and `show` says what is waited for", async () => {
  const slowQueue = newQueue();
  const { client, id, result } = await start(async ({ name }, job) => {
    if (name !== "parent") return name;
    return Promise.all([
      job.children("slow", numbered(1), { queue: slowQueue }),
      job.waitForSignal("approved"),
      job
        .children("quick", numbered(1))
        .then(() => job.waitForSignal("ready"))
        .then(() => job.step("ask", () => client.signalTicket(id, "approved", 7))),
    ]);
  });
  const waits = async () => (await client.ticketWorkflow(id))?.suspension;
  await expect
    .poll(waits)
    .toEqual({ allChildren: false, steps: ["slow"], signals: ["approved", "ready"], until: null });
  expect((await cliAt(replicas.a.url).run("show", id)).stdout).toMatch(
    /waits for +the children of step slow\nwaits for +the signal approved/,
  );

  await client.signalTicket(id, "ready");
  await expect.poll(waits).toMatchObject({ steps: ["slow"], signals: [] });
  await flowsOn(replicas.a).finishNext(slowQueue, "slow");
  expect((await result()).slice(0, 2)).toEqual([["slow"], 7]);
});

test("a step's failure that the handler has gone on from stays one", async () => {
  const [ran, caught]: Data[][] = [[], []];
  const { result } = await start(async (_, job) => {
    try {
      await job.step("card", () => {
        if (ran.push("card") === 1) throw Object.assign(new RangeError("Declined."), { code: 402 });
      });
    } catch (error) {
      const { name, message, code } = error as Data;
      caught.push([name, message, code]);
      await job.step("invoice", () => ran.push("invoice"));
    }
    await job.sleep("nap", 1);
  });
  await result();
  expect(ran).toEqual(["card", "invoice"]);
  expect(caught).toEqual(Array(2).fill(["RangeError", "Declined.", 402]));
});

test("a failure that nobody catches is tried again, even if another branch has gone on", async () => {
  const { result } = await start(({ attempt }, job) => {
    const failed = Promise.withResolvers<void>();
    const flaky = job.step("flaky", () => (attempt === 1 ? Promise.reject(new Error("no")) : "mended"));
    flaky.then(failed.resolve as Data, failed.resolve);
    return Promise.all([flaky, failed.promise.then(() => job.step("other", () => "other"))]);
  });
  expect(await result()).toEqual(["mended", "other"]);
});

test("children that the handler has given up on stay failed for it, even if they are requeued", async () => {
  let broken = true;
  const { client, queue, id, result } = await start(async ({ name }, job) => {
    if (name !== "parent") return broken ? Promise.reject(new PermanentError("Out of stock.")) : name;
    const branch = await job.children("reserve", numbered(1)).then(
      () => job.step("ship", () => "shipped"),
      (error) => job.step("refund", () => error.outcomes[0].error).then(() => error.outcomes[0].error),
    );
    await job.waitForSignal("close");
    return branch;
  });
  await expect.poll(async () => (await client.ticketWorkflow(id))?.suspension?.signals).toEqual(["close"]);
  broken = false;
  await client.requeueTickets({ queue, state: "FAILED" });
  await client.signalTicket(id, "close");
  expect(await result()).toBe("Out of stock.");
});

function failsSecond(broken: { value: boolean }, options: object): Handler<Data, Data> {
  return ({ name }, job) => {
    if (name === "t1" && broken.value) throw new PermanentError("The page is torn.");
    return name === "parent" ? job.children("read", numbered(3), options) : name;
  };
}

test("children that did not complete are named, and requeueing them and the parent finishes the flow", async () => {
  const broken = { value: true };
  const { client, queue, result } = await start(failsSecond(broken, {}));
  await expect(result()).rejects.toThrow(
    /1 of 3 children of step "read" did not complete.\ninputs\[1\] \(t1, [\w-]{36}\): The page is torn./,
  );

  broken.value = false;
  expect(await client.requeueTickets({ queue, state: "FAILED" })).toMatchObject({ count: 2 });
  expect(await result()).toEqual(["t0", "t1", "t2"]);
  expect((await client.queue(queue))?.counts.completed).toBe(4);
});

test("allOutcomes gives every outcome, also that of a purged child", async () => {
  const { result } = await start(failsSecond({ value: true }, { allOutcomes: true }));
  expect(await result()).toMatchObject([
    { name: "t0", state: "COMPLETED", result: "t0", error: null },
    { name: "t1", state: "FAILED", result: null, error: "The page is torn." },
    { name: "t2", state: "COMPLETED", result: "t2", error: null },
  ]);

  const queue = newQueue();
  const second = await start((_, job) => job.children("read", numbered(1), { queue, allOutcomes: true }));
  await second.blocked();
  await second.client.purgeTickets({ queue, state: "WAITING" });
  expect(await second.result()).toMatchObject([{ state: null, error: "It has been deleted." }]);
});

test("results that fill several answers all arrive, in order", async () => {
  const { result } = await start(async ({ name }, job) => {
    if (name !== "parent") return name.padEnd(1_000_000);
    return (await job.children<string>("large", numbered(20))).map((text) => text.trim());
  });
  expect(await result()).toEqual(numbered(20).map(({ name }) => name));
});

test("a handler reads its dependencies in the order that it named them", async () => {
  const flows = flowsOn(replicas.a);
  const queue = newQueue();
  const dependsOn = [await flows.add(queue), await flows.add(queue)].reverse();
  const { result } = await start((_, job) => job.dependencies(), { dependsOn, runIfFailed: true });
  await flows.finishNext(queue, 7);
  await flows.failNext(queue);
  expect(await result()).toMatchObject([
    { id: dependsOn[0], error: "no" },
    { id: dependsOn[1], result: 7 },
  ]);
});

test("a signal that times out makes a dead letter, which a late signal and a requeue mend", async () => {
  const { client, queue, id, result } = await start((_, job) =>
    job.waitForSignal("review", { timeoutMs: 100 }),
  );
  await expect(result()).rejects.toThrow('The signal "review" did not come within 100 ms.');
  await client.signalTicket(id, "review", "late");
  await client.requeueTickets({ queue, state: "FAILED" });
  expect(await result()).toBe("late");
});

test("a timeout that the handler has gone on from stays one, whatever comes later", async () => {
  const { client, id, result } = await start(async (_, job) => {
    const answer = await job
      .waitForSignal("review", { timeoutMs: 0 })
      .catch((error) => error instanceof SignalTimeoutError);
    await job.waitForSignal("escalated");
    return answer;
  });
  await expect.poll(async () => (await client.ticketWorkflow(id))?.steps).toHaveLength(2);
  await client.signalTicket(id, "review", "late");
  await client.signalTicket(id, "escalated");
  expect(await result()).toBe(true);
});

test.each<[string, Handler<Data, Data>]>([
  [
    'The step name "twice" is used twice',
    (_, job) => job.step("twice", () => 1).then(() => job.sleep("twice", 1)),
  ],
  [
    "job.sleep cannot be used inside job.step",
    (_, job) => job.step("outer", () => sleep(1).then(() => job.sleep("inner", 1))),
  ],
  ['Step "large" cannot be stored', (_, job) => job.step("large", () => "x".repeat(2 ** 20))],
  ["inputs[0].name must have 1 to 1024 characters.", (_, job) => job.children("s", [{ name: "" }])],
  ['Step "odd" cannot be stored', (_, job) => job.step("odd", () => 1n)],
])("a mistake makes a dead letter at once: %s", async (message, handler) => {
  const { client, id, result } = await start(handler);
  await expect(result()).rejects.toThrow(message);
  expect(await client.ticket(id)).toMatchObject({
    attempt: 1,
    failures: [{ message: expect.not.stringContaining("extensions") }],
  });
});

test.each<[string, Handler<Data, Data>]>([
  ["ms must be a number of milliseconds", (_, job) => job.sleep("nap", Number.NaN)],
  ["timeout is no option here", (_, job) => job.waitForSignal("s", { timeout: 1 } as Data)],
  ["name must be a string", (_, job) => job.step((() => 1) as Data, () => 1)],
])("a bad argument is named: %s", async (message, handler) => {
  await expect((await start(handler, { maxAttempts: 1 })).result()).rejects.toThrow(message);
});

test("a batch handler may use steps, and is told that it may not wait", async () => {
  const [client, queue] = [clientOf(replicas.a.url), newQueue()];
  const [one, two] = await client.createTickets(numbered(2), { queue });
  client.workInBatches(queue, (_, { jobs }: Data) => [jobs[0].step("s", () => 1), jobs[1].sleep("nap", 1)], {
    size: 2,
    ...quiet,
  });
  expect(await client.result(one.id)).toBe(1);
  await expect(client.result(two.id)).rejects.toThrow("job.sleep cannot be used in a batch handler");
});

test("a lost answer makes no child twice", async () => {
  const proxy = await proxyTo(replicas.a.url);
  const { client, queue, result } = await start(
    async ({ name }, job) => {
      if (name !== "parent") return name;
      await job.step("first", () => {});
      if (proxy.afterLoss.name !== "lost")
        Object.assign(proxy, { fault: "lose answer", afterLoss: async function lost() {} });
      return job.children("s", numbered(2));
    },
    {},
    proxy.url,
  );
  expect(await result()).toEqual(["t0", "t1"]);
  expect((await client.queue(queue))?.counts.completed).toBe(3);
});

test("one create with a bad dependency fails alone, and a file may not use dependsOnInputs", async () => {
  const [client, queue] = [clientOf(replicas.a.url), newQueue()];
  const creates = [{ name: "a" }, { name: "b", dependsOnInputs: [0] }].map((input) =>
    client.createTicket(input, { queue }),
  );
  expect((await Promise.allSettled(creates)).map(({ status }) => status)).toEqual(["fulfilled", "rejected"]);

  const cli = cliAt(replicas.a.url);
  const { stderr } = await cli.feed(
    '{"name": "a"}\n{"name": "b", "dependsOnInputs": [0]}\n',
    "create",
    "-q",
    queue,
    "-f",
    "-",
  );
  expect(stderr).toContain("Line 2: dependsOnInputs cannot be used in a file");
  const { stdout } = await cli.run("create", "c", "-q", queue, "--depends-on", (await creates[0]).id);
  expect(await client.ticket(stdout.trim())).toMatchObject({ state: "BLOCKED" });
});
