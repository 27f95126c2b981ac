import { expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { cliAt, jsonLines } from "../support/cli.ts";
import { clientOf } from "../support/clients.ts";
import { scrape } from "../support/metrics.ts";
import { grouped, queueWith, readGroup } from "../support/policies.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas({ adminKey: "owner" });

const run = (line: string, key = "owner") => cliAt(replicas.a.url, key).run(...line.split(" "));
const json = async (line: string) => jsonLines((await run(`${line} --json`)).stdout)[0];

test("queue and group set the defaults, a group's own settings, and the way back", async () => {
  const queue = newQueue();
  expect(
    await json(`queue ${queue} --ordering fair --group-rate-limit 10/1000 --group-max-size 50`),
  ).toMatchObject({
    settings: { ordering: "FAIR", groupRateLimit: { count: 10, perMs: 1000 }, groupMaxSize: 50 },
  });
  expect(await json(`group acme -q ${queue} --weight 5 --max-size 99 --concurrency 2`)).toMatchObject({
    weight: 5,
    maxSize: 99,
    concurrency: 2,
  });
  await run(`group acme -q ${queue} --reset max-size,concurrency`);
  expect((await run(`group acme -q ${queue}`)).stdout).toMatch(
    /^weight +5\nconcurrency +none\nrate-limit +10\/1000\nmax-size +50$/m,
  );
  expect((await run(`queue ${queue}`)).stdout).toMatch(/^ordering +FAIR$/m);
});

test("pause and resume take a group, which the metrics count as held", async () => {
  const queue = await queueWith(replicas.a, {}, grouped("x1 y1"));
  expect((await run(`pause -q ${queue} --group x`)).stdout).toBe(`Paused the group x of ${queue}.\n`);
  expect(await replicas.a.drain(queue)).toMatchObject([{ name: "y1" }]);
  expect(await scrape(replicas.b.url, "owner")).toMatchObject({
    [`ticketq_held_groups{queue="${queue}"}`]: 1,
  });
  await run(`resume -q ${queue} --group x`);
  expect(await replicas.a.drain(queue)).toMatchObject([{ name: "x1" }]);
});

test.each([
  ["group x --weight 1001", 1, "--weight must be a whole number from 1 to 1000"],
  ["group x --rate-limit 10", 2, "such as 100/60000"],
  ["work --retry-later 300 -- true", 2, "from 1 to 255"],
  ["group x --reset paused", 2, "some of weight, concurrency, rate-limit, max-size"],
  [
    "queue default --strict-groups true --group-concurrency 2",
    1,
    "--strict-groups contradicts groupConcurrency",
  ],
  ["group x --weight 2 -q misspelt", 1, 'no queue named "misspelt"'],
])("%s is refused", async (line, code, message) => {
  await replicas.a.create("default", grouped("x1"));
  expect(await run(line)).toMatchObject({ code, stderr: expect.stringContaining(message) });
});

test("a key that is limited to groups lists its own tickets", async () => {
  const queue = await queueWith(replicas.a, {}, grouped("x1 y1"));
  const key = (await run("keys create tenant --roles viewer --groups x")).stdout.trim();
  expect(jsonLines((await run(`list -q ${queue} --json`, key)).stdout)).toMatchObject([{ name: "x1" }]);
  expect(await run(`list -q ${queue} -s failed`, key)).toMatchObject({ code: 0 });
  expect((await run("keys list")).stdout).toMatch(/tenant +VIEWER +\(all\) +x +never/);
});

test("a program puts its ticket off and pauses its group, or fails if it does not say for how long", async () => {
  const queue = await queueWith(replicas.a, { maxAttempts: 1 }, grouped("x1 y1"));
  const [x, y] = await replicas.a.list(queue);
  const script = '[ "$TICKET_GROUP" = x ] && echo 3600000 group; exit 75';
  cliAt(replicas.a.url, "owner").start("work", "-q", queue, "--retry-later", "75", "--", "sh", "-c", script);
  const client = clientOf(replicas.a.url, { key: "owner" });
  await expect(client.result(y.id)).rejects.toThrow("print milliseconds");
  expect(await client.ticket(x.id)).toMatchObject({ state: "SCHEDULED", attempt: 0 });
  expect(await readGroup(replicas.a, queue, "x", "paused")).toEqual({ paused: true });
});
