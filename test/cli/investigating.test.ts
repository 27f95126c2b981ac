import { expect, test } from "vitest";
import { names, newQueue } from "../support/api.ts";
import { cliAt, jsonLines } from "../support/cli.ts";
import { workOn } from "../support/leases.ts";
import { queueWith } from "../support/policies.ts";
import { hourMs } from "../support/scenes.ts";
import { schedulesOn, yearly } from "../support/schedules.ts";
import { useReplicas } from "../support/servers.ts";
import { inputs } from "../support/tickets.ts";

const replicas = useReplicas();

/** The output of a command that must succeed. */
async function run(...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await cliAt(replicas.a.url).run(...args);
  expect(code, stderr).toBe(0);
  return stdout.trim();
}

test("a failure is found, read, mended and run again", async () => {
  const queue = newQueue();
  const id = await run(
    "create",
    "mail",
    "-q",
    queue,
    "--payload",
    '"bad"',
    "--tag",
    "order:1,2",
    "--tag",
    "b",
    "--metadata",
    '{"by":1}',
    "--max-attempts",
    "1",
  );
  const script = String.raw`read to; printf 'sending\r\nto ' >&2; sleep 0.1; printf "$to \033[0m" >&2; test $to = '"good"'`;
  cliAt(replicas.a.url).start("work", "-q", queue, "--worker", "mailer", "--", "sh", "-c", script);
  await workOn(replicas.a).ticket(id, "state", 10_000);

  expect(await run("search", "--tag", "order:1,2")).toMatch(new RegExp(`${id} +${queue} +failed`));
  expect(await run("show", id)).toMatch(/worker +mailer.*tags +order:1,2, b.*metadata: {"by":1}/s);
  expect(await run("logs", id)).toMatch(/attempt 1 {2}sending\n.*attempt 1 {2}to "bad" \\u001b\[0m$/);
  expect(await run("workers", "-q", queue)).toMatch(/mailer +0/);
  const [{ reason }] = jsonLines(await run("failures", "-q", queue, "--json"));
  expect(await run("update", id, "--payload", '"good"')).toContain("ticketq requeue");
  expect(await run("requeue", "-q", queue, "-s", "failed", "--failure-reason", reason)).toBe(
    "Requeued 1 ticket.",
  );
  expect(await run("show", "--wait", id)).toContain("COMPLETED");
});

test("the unfinished last line of a program that hangs is in its logs", async () => {
  const queue = newQueue();
  const id = await run("create", "hang", "-q", queue, "--ticket-timeout-ms", "3000", "--max-attempts", "1");
  cliAt(replicas.a.url).start("work", "-q", queue, "--", "sh", "-c", "printf connecting >&2; sleep 60");
  await workOn(replicas.a).ticket(id, "state", 15_000);

  expect(await run("logs", id)).toContain("connecting");
});

test("tickets are debounced, run now and moved to the front", async () => {
  const queue = await queueWith(replicas.a, {}, inputs(2));
  const debounce = (payload: string) =>
    run(
      "create",
      "sync",
      "-q",
      queue,
      "--ticket-key",
      "k",
      "--on-duplicate",
      "debounce",
      "--delay-ms",
      `${hourMs}`,
      "--payload",
      payload,
    );
  expect(await debounce("1")).toBe(await debounce("2"));

  expect(await run("reschedule", "-q", queue, "-s", "scheduled", "--payload", "2")).toBe(
    "Rescheduled 1 ticket.",
  );
  expect(await run("front", "-q", queue, "-s", "waiting", "--text", "SYNC")).toBe("Moved 1 ticket.");
  await run("reschedule", "-q", queue, "-s", "waiting", "--name", "t0", "--run-at", "2999-01-01T00:00:00Z");
  expect(names(await replicas.b.list(queue))).toEqual(["sync", "t1"]);
});

test("a schedule is listed and run now", async () => {
  const queue = newQueue();
  await schedulesOn(replicas.a).put(queue, yearly);

  expect(await run("schedules", "list")).toContain(yearly);
  const id = await run("schedules", "run", queue);
  expect(await replicas.b.list(queue)).toEqual([{ id, name: "tick" }]);
});

test.each([
  ["--on-duplicate needs a key", ["create", "t", "--on-duplicate", "replace"]],
  ["--tag must have 1 to 255", ["create", "t", "--tag", ""]],
  ["--metadata is not JSON", ["create", "t", "--metadata", "{"]],
  ["would be rounded", ["search", "--payload", "9007199254740993"]],
  ['There is no queue named "none"', ["search", "-q", "none"]],
  ["--run-at", ["reschedule", crypto.randomUUID(), "--run-at", "soon"]],
])("%s", async (message, args) => {
  expect(await cliAt(replicas.a.url).run(...args)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(message),
  });
});
