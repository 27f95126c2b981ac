import { expect, test } from "vitest";
import { PermanentError, RetryError } from "../../src/client/index.ts";
import { newQueue } from "../support/api.ts";
import { clientOf, proxyTo, range } from "../support/clients.ts";
import { workOn } from "../support/leases.ts";
import { queueWith } from "../support/policies.ts";
import { claimedTicket } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";
import { inputs } from "../support/tickets.ts";

const replicas = useReplicas();

const linesOf = async (id: string, last = 1000) =>
  (await clientOf(replicas.b.url).ticketLogs(id, last))!.map(
    ({ attempt, message }) => `${attempt} ${message}`,
  );

test("a handler's lines are stored before its ticket is settled, and kept across attempts", async () => {
  const [client, queue] = [clientOf(replicas.a.url), newQueue()];
  client.work(
    queue,
    ({ attempt }, { log }) => {
      log("begun");
      log({ attempt } as never);
      throw attempt === 1 ? new RetryError("no", { retryInMs: 0 }) : new PermanentError("no");
    },
    { onFailure() {} },
  );
  const { id } = await client.createTicket({ name: "t" }, { queue });
  await client.ticket(id, { waitMs: 10_000 });

  expect(await linesOf(id)).toEqual(["1 begun", '1 {"attempt":1}', "2 begun", '2 {"attempt":2}']);
  expect(await linesOf(id, 1)).toEqual(['2 {"attempt":2}']);
});

test("lines show while the handler runs, and 100,000 of them take a few calls", async () => {
  const [proxy, queue] = [await proxyTo(replicas.a.url), newQueue()];
  const [{ id }] = await replicas.a.create(queue, inputs(1));
  clientOf(proxy.url).work(queue, async (_, job) => {
    job.log("first");
    while ((await linesOf(id)).length === 0);
    for (const n of range(100_000)) job.log(`${n}`);
  });
  await workOn(replicas.b).ticket(id, "state", 30_000);

  expect(await linesOf(id)).toEqual(range(1000).map((n) => `1 ${99_000 + n}`));
  expect(proxy.answers).toBeLessThan(30);
});

test("the server keeps the latest 1,000 lines, mends and cuts them, and takes none under a lost lease", async () => {
  const [{ id, lease }, work] = [await claimedTicket(replicas.a), workOn(replicas.a)];
  await work.extend([
    { lease, log: range(1500).map(String) },
    { lease, log: ["a\0b\ud800", "x".repeat(5000), ""] },
  ]);
  await work.release([lease]);
  await work.extend([{ lease, log: ["stale"] }]);

  const lines = await linesOf(id);
  expect([lines.length, lines[0], ...lines.slice(-3)]).toEqual([
    1000,
    "1 503",
    "1 a\ufffdb\ufffd",
    `1 ${"x".repeat(2000)}`,
    "1 ",
  ]);
  await expect(linesOf(id, 1001)).rejects.toThrow("last must be from 0 to 1000");
});

test("logs that would not fit in one answer are refused", async () => {
  const [queue, work] = [await queueWith(replicas.a, {}, inputs(15)), workOn(replicas.a)];
  const log = Array(1000).fill("x".repeat(2000));
  for (const { lease } of await work.claim(queue, { limit: 15 })) await work.extend([{ lease, log }]);

  await expect(replicas.a.list(queue, "CLAIMED", "logs(last: 1000) { message }")).rejects.toThrow(
    "would not fit",
  );
  expect(await replicas.a.list(queue, "CLAIMED", "logs(last: 1) { attempt }")).toHaveLength(15);
});
