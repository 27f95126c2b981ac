import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { cliAt } from "../support/cli.ts";
import { createFolder } from "../support/databases.ts";
import { runCommand, spawnReplica } from "../support/processes.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();
const failure = (text: string) => ({ code: 1, stderr: expect.stringContaining(text) });

async function newFolder(): Promise<string> {
  const { path, drop } = await createFolder();
  onTestFinished(drop);
  return path;
}

test("--key in place of --ticket-key changes nothing", async () => {
  const [cli, queue] = [cliAt(replicas.a.url), newQueue()];
  await replicas.a.create(queue, [{ name: "kept" }]);
  expect(await cli.run("create", "x", "-q", queue, "--key", "k")).toMatchObject(failure("--ticket-key"));
  expect(await cli.run("cancel", "-q", queue, "-s", "waiting", "--all", "--key", "k")).toMatchObject(
    failure("--ticket-key"),
  );
  expect(await replicas.a.counts(queue)).toMatchObject({ waiting: 1 });
});

test.each(["cancel", "requeue"])("%s with no id and no filter needs --all", async (name) => {
  const [cli, queue] = [cliAt(replicas.a.url), newQueue()];
  await replicas.a.create(queue, [{ name: "drained" }, { name: "waiting" }]);
  await replicas.a.drain(queue, 1);
  const args = [name, "-q", queue, "--state", name === "cancel" ? "waiting" : "drained"];
  expect(await cli.run(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining("--all") });
  expect(await replicas.a.counts(queue)).toMatchObject({ waiting: 1, drained: 1 });
  expect(await cli.run(...args, "--all")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("1 ticket."),
  });
});

test.each([
  ['{"to": "ada@example.com"}\n', /Line 1: to is not a known field\..* under "payload"/],
  ['{"payload": 1}\n', /Line 1: name is missing\./],
  ['{"name": "x", "delayMs": 2592000000}\n', /Line 1: delayMs is too long.*Give runAt/],
  ['{"name": "a"}\r{"name": "b"}\r', /Line 1: The file's lines end in CR alone\. Save it with LF/],
])("the import of %j names the cause first, and what to do", async (text, message) => {
  const { code, stderr } = await cliAt(replicas.a.url).feed(text, "create", "-q", newQueue(), "-f", "-");
  expect([code, stderr]).toEqual([1, expect.stringMatching(message)]);
});

test.each([
  ["create x --delay-ms 2592000000", /--delay-ms is too long.*Give --run-at/],
  ["cancel nonsense", /Ticket id number 1 must be a UUID/],
  ["list --created-before today", /--created-before must be an RFC 3339 time/],
])("the refusal of `%s` names what was typed", async (line, message) => {
  expect((await cliAt(replicas.a.url).run(...line.split(" "))).stderr).toMatch(message);
});

test("a misspelt queue is named", async () => {
  expect(await cliAt(replicas.a.url).run("cancel", "-q", "nosuch", "-s", "waiting", "--all")).toMatchObject(
    failure("nosuch"),
  );
});

test("a server that has stopped is named, also by a worker that keeps trying", async () => {
  const stopped = await spawnReplica({ TICKETQ_DATA_DIR: await newFolder() });
  stopped.child.kill();
  await stopped.exited;
  const cause = `${new URL(stopped.url).host}/graphql failed: connect ECONNREFUSED`;
  expect(await cliAt(stopped.url).run("stats", "--timeout-ms", "200")).toMatchObject(failure(cause));
  const { output } = cliAt(stopped.url).start("work", "--timeout-ms", "200", "--", "cat");
  await expect.poll(() => output.stderr).toContain(cause);
});

test("a worker's script with CRLF line ends is explained", async () => {
  const [queue, script] = [newQueue(), join(await newFolder(), "work.sh")];
  await writeFile(script, "#!/bin/sh\r\necho done\r\n", { mode: 0o755 });
  await replicas.a.create(queue, [{ name: "x" }]);
  expect(await cliAt(replicas.a.url).run("work", "-q", queue, "--", script)).toMatchObject(failure("CRLF"));
});

test("a short admin key is refused beyond loopback", async () => {
  const env = { TICKETQ_ADMIN_KEY: "secret", TICKETQ_DATA_DIR: await newFolder() };
  expect(await runCommand(["serve", "--host", "0.0.0.0", "--port", "0"], env)).toMatchObject(
    failure("16 characters"),
  );
});

test("migrate --status creates no embedded database", async () => {
  const env = { TICKETQ_DATA_DIR: join(await newFolder(), "none") };
  expect(await runCommand(["migrate", "--status"], env)).toMatchObject(failure("no embedded database"));
});
