import { expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { cliAt } from "../support/cli.ts";
import { clientOf } from "../support/clients.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();

async function workOnOne(...args: string[]) {
  const [client, queue] = [clientOf(replicas.a.url), newQueue()];
  const { id } = await client.createTicket({ name: "job", payload: { n: 1 }, maxAttempts: 1 }, { queue });
  return { client, id, ...cliAt(replicas.a.url).start("work", "-q", queue, ...args) };
}

test.for<[string[], unknown]>([
  [["--", "cat"], { n: 1 }],
  [["--", "sh", "-c", "(while echo >&2; do sleep 0.2; done) & echo left"], "left"],
  [["--", "echo", "$HOME; *"], "$HOME; *"],
  [["--", "printenv", "TICKET_NAME"], "job"],
  [["--text", "--", "echo", "9007199254740993"], "9007199254740993"],
])("%j gives its output as the result", async ([args, result]) => {
  const { client, id } = await workOnOne(...args);
  expect(await client.result(id)).toEqual(result);
});

test("a program that exits with another status fails the attempt, with its standard error", async () => {
  const { client, id } = await workOnOne("--", "sh", "-c", "echo broken >&2; exit 3");
  await expect(client.result(id)).rejects.toThrow("Exited with 3. broken");
  expect((await client.ticket(id))?.failures).toMatchObject([{ detail: "broken\n" }]);
});

test.for([
  ["echo 9007199254740993", "would be rounded"],
  ["yes | head -c 2000000", "at most 1048576 bytes"],
  ["yes | head -c 20000000", "The output is over"],
  [String.raw`printf '\377'`, "not UTF-8"],
])("%s completes its ticket without a result, and the worker goes on", async ([script, why]) => {
  const { client, id, output, child } = await workOnOne("--", "sh", "-c", script!);
  await expect(client.result(id)).rejects.toMatchObject({
    ticket: { state: "COMPLETED", resultError: expect.stringContaining(why!) },
  });
  await expect.poll(() => output.stderr).toContain(why);
  expect(child.exitCode).toBeNull();
});

test("a program that cannot start stops the worker and spares the ticket", async () => {
  const { client, id, exited } = await workOnOne("--", "./no-such-program");
  expect(await exited).toMatchObject({ code: 1, stderr: expect.stringContaining("Cannot run") });
  expect(await client.ticket(id)).toMatchObject({ state: "WAITING", attempt: 0 });
});

test.for([
  ["10000", "0.5", "COMPLETED"],
  ["0", "60", "WAITING"],
])("after SIGTERM with %s ms of grace, a job of %s s is %s", async ([graceMs, seconds, state]) => {
  const { client, id, child, output, exited } = await workOnOne(
    "--grace-ms",
    graceMs,
    "--",
    "sh",
    "-c",
    `echo started >&2; sleep ${seconds}; echo 1`,
  );
  await expect.poll(() => output.stderr).toContain("started");
  child.kill("SIGTERM");
  expect((await exited).code).toBe(0);
  expect(await client.ticket(id)).toMatchObject({ state });
});

test("a program outlasts SIGHUP to its worker, and never sees the worker's key", async () => {
  const queue = newQueue();
  await replicas.a.create(queue, [{ name: "x" }]);
  const script = 'kill -HUP $PPID; sleep 0.2; echo "key=$TICKETQ_KEY"';
  const { code } = await cliAt(replicas.a.url, "a-key").run("work", "-q", queue, "--", "sh", "-c", script);
  expect([code, await replicas.a.list(queue, "COMPLETED", "result")]).toEqual([0, [{ result: "key=" }]]);
});
