import { rm } from "node:fs/promises";
import { dirname } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { names, newQueue } from "../support/api.ts";
import { cliAt, jsonLines } from "../support/cli.ts";
import { clientOf, range } from "../support/clients.ts";
import { configureGroup, grouped, queueWith, threeBands } from "../support/policies.ts";
import { command, spawnNode } from "../support/processes.ts";
import { useReplicas } from "../support/servers.ts";
import { inputs } from "../support/tickets.ts";

const replicas = useReplicas();
const cli = () => cliAt(replicas.a.url);

/** The output of a command that must succeed. */
async function run(...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await cli().run(...args);
  expect(code, stderr).toBe(0);
  return stdout.trim();
}

test("drain piped into create moves tickets to another queue, whole and in order", async () => {
  const fields = "name priority payload key group deadline maxAttempts timeoutMs expiresAt tags metadata";
  const rich = {
    name: "rich \u202e",
    priority: -2,
    payload: { id: 1, state: "\u001b" },
    key: "k",
    group: "g",
    deadline: "2100-01-01T00:00:00Z",
    maxAttempts: 9,
    timeoutMs: 50,
    ttlMs: 1e9,
    tags: ["t"],
    metadata: [1],
  };
  const [from, to] = [await queueWith(replicas.a, {}, [...inputs(2500), rich]), newQueue()];
  const before = await replicas.a.list(from, "WAITING", fields);
  const [drain, create] = [cli().start("drain", "-q", from), cli().start("create", "-q", to, "-f", "-")];
  drain.child.stdout.pipe(create.child.stdin);
  expect(await create.exited).toMatchObject({ code: 0, stdout: `Stored 2501 tickets in ${to}.\n` });
  expect([await replicas.a.list(from), await replicas.a.list(to, "WAITING", fields)]).toEqual([[], before]);
});

test("logs --follow prints each line once, over attempts, and ends with the ticket", async () => {
  const [client, queue] = [clientOf(replicas.b.url), await queueWith(replicas.a, { retryDelayMs: 1 })];
  const { id } = await client.createTicket({ name: "n" }, { queue });
  const follower = cli().start("logs", id, "--follow", "--json");
  client.work(
    queue,
    async ({ attempt }, job) => {
      job.log("same");
      await expect.poll(() => follower.output.stdout.match(/same/g)?.length).toBe(attempt);
      if (attempt === 1) throw new Error("again");
      job.log("last");
    },
    { onFailure() {} },
  );
  const { code, stdout } = await follower.exited;
  expect([code, jsonLines(stdout).map(({ number, message }) => `${number} ${message}`)]).toEqual([
    0,
    ["1 same", "2 same", "3 last"],
  ]);
});

test("requeue --all takes each dead letter once, though a broken worker fails them again at once", async () => {
  const [client, queue] = [clientOf(replicas.b.url), await queueWith(replicas.a, { maxAttempts: 1 })];
  for (const _ of range(3)) await client.createTickets(inputs(7000), { queue });
  client.workInBatches(queue, () => Promise.reject("broken"), { size: 1000, onFailure() {} });
  await expect.poll(() => replicas.a.counts(queue), { timeout: 40_000 }).toMatchObject({ failed: 21_000 });
  expect(await run("requeue", "-q", queue, "--state", "failed", "--all")).toBe("Requeued 21000 tickets.");
});

test("search takes a keyword, and reprioritize and purge choose tickets as cancel does", async () => {
  const queue = await queueWith(replicas.a, {}, [
    { name: "a" },
    { name: "b", payload: { to: "ada@example.com" } },
    { name: "c" },
  ]);
  const [found] = jsonLines(await run("search", " ADA@example.com ", "--json"));
  expect(await run("reprioritize", "-q", queue, found.id, "--to", "-1")).toBe("Reprioritized 1 ticket.");
  expect((await cli().run("purge", "-q", queue, "--state", "waiting")).code).toBe(2);
  expect(await run("purge", "-q", queue, "--state", "waiting", "--name", "c")).toBe("Deleted 1 ticket.");
  expect(names(await replicas.a.list(queue))).toEqual(["b", "a"]);
});

test("queue sets bands and a reserve, and deletes a queue", async () => {
  const queue = newQueue();
  const shown = await run(
    "queue",
    queue,
    "--bands",
    JSON.stringify(threeBands),
    "--max-size",
    "9",
    "--reserve",
    "2/-1",
  );
  expect(shown).toMatch(/^reserve +2\/-1$.*^bands +\[\{"name":"high"/ms);
  expect(await run("queue", queue, "--reset", "bands")).toMatch(/^bands +none$/m);
  expect(await run("queue", queue, "--delete")).toContain("Deleted");
  expect((await cli().run("queue", queue)).stderr).toContain("There is no queue");
});

test("group lists the paused groups, and then the largest", async () => {
  const queue = await queueWith(replicas.a, {}, [...grouped("a1 b1 b2"), { name: "no group" }]);
  await configureGroup(replicas.b, queue, "idle", { paused: true });
  await configureGroup(replicas.b, queue, "a", { weight: 3 });
  expect(jsonLines(await run("group", "-q", queue, "--json"))).toMatchObject([
    { name: "idle", paused: true, waiting: 0, oldestWaitMs: null },
    { name: "b", waiting: 2, weight: 1 },
    { name: "a", waiting: 1, weight: 3, oldestWaitMs: expect.any(Number) },
  ]);
  expect((await cli().run("group", "-q", queue, "--weight", "2")).code).toBe(2);
});

test("schedules are put and removed", async () => {
  const put = ["schedules", "put", "report", "0 9 1 1 *", "--timezone", "Europe/Paris"];
  expect(await run(...put, "--ticket", '{"name": "yearly", "payload": 1}')).toMatch(
    /ticks at \d+-01-01T08:00/,
  );
  expect(jsonLines(await run("schedules", "list", "--json"))).toMatchObject([
    { ticket: { name: "yearly", payload: 1 } },
  ]);
  expect((await cli().run(...put, "--ticket", '{"nmae": "x"}')).stderr).toContain(
    "--ticket.nmae is not a known field",
  );
  expect(await run("schedules", "remove", "report")).toBe("Removed report.");
  expect((await cli().run("schedules", "remove", "report")).code).toBe(1);
});

test("a move that stops early saves every ticket that it has not stored, and can go on from there", async () => {
  const [from, to] = [
    await queueWith(replicas.a, {}, inputs(3000)),
    await queueWith(replicas.a, { maxSize: 10 }),
  ];
  const before = await replicas.a.list(from, "WAITING", "name");
  async function move(target: string) {
    const [drain, create] = [
      cli().start("drain", "-q", from),
      cli().start("create", "-q", target, "-f", "-"),
    ];
    drain.child.stdout.pipe(create.child.stdin);
    const { code, stderr } = await create.exited;
    expect([code, stderr]).toEqual([1, expect.not.stringContaining("--from-line")]);
    const words = /Go on with: ticketq (.*)/.exec(stderr)![1]!.split(" ");
    onTestFinished(() => rm(dirname(words.at(-1)!), { recursive: true }));
    return words;
  }
  const intoItself = await move(from);
  expect(await cli().start(...intoItself).exited).toMatchObject({ code: 0 });

  const goOn = await move(to);
  await clientOf(replicas.a.url).configureQueue(to, { maxSize: 3000 });
  expect(await cli().start(...goOn).exited).toMatchObject({ stdout: `Stored 2990 tickets in ${to}.\n` });
  expect(await replicas.a.list(to, "WAITING", "name")).toEqual(before);
});

test("a move that cannot save the rest of its drain says where those tickets are", async () => {
  const [from, to] = [
    await queueWith(replicas.a, {}, inputs(3)),
    await queueWith(replicas.a, { maxSize: 1 }),
  ];
  const drained = await cli().run("drain", "-q", from);
  const create = spawnNode([command, "create", "-q", to, "-f", "-"], {
    TICKETQ_URL: replicas.a.url,
    TMPDIR: "/no/such/folder",
  });
  create.child.stdin.end(drained.stdout);
  expect(await create.exited).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`ticketq list -q ${from} -s drained`),
  });
  expect(await replicas.a.counts(from)).toMatchObject({ drained: 3 });
});

test("requeue --all brings back a whole chain that was cancelled link by link", async () => {
  const chain = range(5).map((n) => ({ name: `${n}`, dependsOnInputs: n > 0 ? [n - 1] : [] }));
  const queue = await queueWith(replicas.a, {}, chain);
  await cli().start("cancel", "-q", queue, "-s", "blocked", "--all").exited;
  expect(await cli().start("requeue", "-q", queue, "-s", "cancelled", "--all").exited).toMatchObject({
    code: 0,
  });
  expect(await replicas.a.counts(queue)).toMatchObject({ cancelled: 0 });
});

test("signal and drain say when they had no effect, and search takes JSON", async () => {
  const queue = await queueWith(replicas.a, {}, [{ name: "n", payload: { order: 4711 } }]);
  const [{ id }] = await replicas.a.list(queue);
  const run = (...args: string[]) => cli().start(...args).exited;
  expect((await run("signal", id, "go")).stderr).toBe("");
  expect((await run("signal", id, "go")).stderr).toContain("first value stays");
  await clientOf(replicas.a.url).pauseQueue(queue);
  expect((await run("drain", "-q", queue)).stderr).toContain("is paused");
  expect((await run("search", '{"order": 4711}')).stdout).toContain(id);
});
