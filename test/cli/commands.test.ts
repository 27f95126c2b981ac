import { expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { cliAt, jsonLines } from "../support/cli.ts";
import { clientOf } from "../support/clients.ts";
import { command, spawnNode } from "../support/processes.ts";
import { useReplicas } from "../support/servers.ts";
import { inputs } from "../support/tickets.ts";

const key = "the-admin-key-of-these-tests";
const replicas = useReplicas({ adminKey: key });
const admin = () => cliAt(replicas.a.url, key);

test("a ticket is created, cancelled, awaited and requeued, while watch follows", async () => {
  const [cli, queue] = [admin(), newQueue()];
  const watch = cli.start("watch", "-q", queue, "--json");
  await expect.poll(() => watch.output.stderr).toContain("Watching");
  const id = (await cli.run("create", "a", "-q", queue, "-p", "-3", "--payload", "[1]")).stdout.trim();
  const waiting = cli.run("show", id, "--wait", "--json");
  expect(await cli.run("cancel", "-q", queue, id)).toMatchObject({
    code: 0,
    stdout: "Cancelled 1 ticket.\n",
  });
  expect((await waiting).code).toBe(1);
  expect(JSON.parse((await waiting).stdout)).toMatchObject({
    state: "CANCELLED",
    priority: -3,
    payload: [1],
  });
  expect((await cli.run("cancel", "-q", queue, id)).code).toBe(1);
  expect((await cli.run("requeue", "-q", queue, "-s", "cancelled", "--all", "--json")).stdout).toBe(
    '{"count":1,"skippedCount":0,"skipped":[]}\n',
  );
  await expect
    .poll(() => jsonLines(watch.output.stdout).map(({ kind }) => kind))
    .toEqual(["CREATED", "CANCELLED", "REQUEUED"]);
});

test("pause and resume show in stats, and a misspelt queue is an error", async () => {
  const [cli, queue] = [admin(), newQueue()];
  await replicas.a.create(queue, inputs(1));
  await cli.run("pause", "-q", queue);
  expect((await cli.run("stats")).stdout).toContain(`${queue} (paused)`);
  expect(JSON.parse((await cli.run("resume", "-q", queue, "--json")).stdout).paused).toBe(false);
  expect((await cli.run("pause", "-q", "misspelt")).code).toBe(1);
});

test("users' text never reaches the terminal as control characters", async () => {
  const [cli, queue, name] = [admin(), newQueue(), "a\x1b[2J\x9b\r\u202eb"];
  const [{ id }] = await replicas.a.create(queue, [{ name, group: name, payload: name }]);
  for (const args of [
    ["list", "-q", queue],
    ["show", id],
    ["stats", "-q", queue],
    ["drain", "-q", queue],
  ]) {
    const { stdout } = await cli.run(...args);
    expect(stdout).toContain("a\\u001b[2J\\u009b");
    expect(stdout.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
    if (args[0] === "drain") expect(JSON.parse(stdout).name).toBe(name);
  }
});

test("keys are created, listed and revoked", async () => {
  const cli = admin();
  const { secret, apiKey } = JSON.parse(
    (await cli.run("keys", "create", "ci", "--roles", "viewer", "--json")).stdout,
  );
  expect((await cli.run("keys", "list")).stdout).toContain(apiKey.id);
  expect((await cli.run("stats", "--key", secret)).code).toBe(0);
  expect((await cli.run("keys", "revoke", apiKey.id)).code).toBe(0);
  expect((await cli.run("stats", "--key", secret)).code).toBe(1);
});

test("a drain into a closed pipe puts back what it could not write", async () => {
  const queue = newQueue();
  await replicas.a.create(queue, inputs(1500));
  const { child, exited } = admin().start("drain", "-q", queue);
  child.stdout.destroy();
  expect(await exited).toMatchObject({ code: 1, stderr: expect.stringContaining("Put 1000 tickets") });
  expect(jsonLines((await admin().run("list", "-q", queue, "--all", "--json")).stdout)).toHaveLength(1500);
});

test("with a key that may not requeue, it names them", async () => {
  const queue = newQueue();
  const [{ id }] = await replicas.a.create(queue, inputs(1));
  const { secret } = await clientOf(replicas.a.url, { key }).createApiKey({ name: "w", roles: ["WORKER"] });
  const { child, exited } = cliAt(replicas.a.url, secret).start("drain", "-q", queue);
  child.stdout.destroy();
  expect(await exited).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`requeue -q ${queue} ${id}`),
  });
});

test.for([["cancel"], ["create"], ["list", "-n", "ten"], ["keys", "create", "x"]])(
  "wrong usage of %s exits with 2",
  async (args) => {
    expect((await admin().run(...args)).code).toBe(2);
  },
);

test("a client command does not load the server", async () => {
  const env = { NODE_DEBUG: "esm", TICKETQ_URL: replicas.a.url, TICKETQ_KEY: key };
  const { code, stderr } = await spawnNode([command, "stats"], env).exited;
  expect([code, stderr.includes("dist/client/")]).toEqual([0, true]);
  expect(
    stderr.match(/dist\/(server|graphql|queue|db)\/|node_modules\/(pg|zod|graphql-yoga)\//)?.[0],
  ).toBeUndefined();
});
