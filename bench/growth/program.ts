import { execFile, spawn } from "node:child_process";
import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempDisposable } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import pg from "pg";
import { z } from "zod";
import { type Client, connect, defineTask, type Transaction } from "../../dist/index.js";
import { median } from "../median.ts";
import { CLI } from "../services/replica.ts";
import { type Finding, fill, type Setup, type Site, ticketNumbered, within, withSite } from "./site.ts";

const atOnce = 8;

/** Times a new process from its start to the answer to its first create. */
async function starts({ rounds }: Setup): Promise<Finding[]> {
  const script = `
    const { connect } = await import("${import.meta.resolve("../../dist/index.js")}");
    const client = await connect(JSON.parse(process.argv[1]));
    await client.createTicket({ name: "first" });
    console.log(JSON.stringify([performance.now(), process.resourceUsage().maxRSS / 1000]));
    await client.close();`;
  await using folder = await mkdtempDisposable(join(tmpdir(), "ticketq-bench-"));
  const kinds = {
    "A start in memory": () => ({ memory: true }),
    "The embedded database's first start": () => ({ dataDir: join(folder.path, randomUUID()) }),
  };
  const findings: Finding[] = [];
  for (const [what, options] of Object.entries(kinds)) {
    const samples: [number, number][] = [];
    for (let round = 0; round < rounds; round++) {
      const args = ["--input-type=module", "--eval", script, JSON.stringify(options())];
      samples.push(JSON.parse((await promisify(execFile)(process.execPath, args)).stdout));
    }
    const [ms, megabytes] = [median(samples.map(([each]) => each)), median(samples.map(([, each]) => each))];
    findings.push({
      what,
      measured: `${ms.toFixed(0)} ms, ${megabytes.toFixed(0)} MB`,
      target: "2 s, 400 MB",
      met: ms < 2000 && megabytes < 400,
    });
  }
  return findings;
}

/** Each is given a new queue that holds `count` tickets. */
type Case = (queue: string, count: number) => Promise<unknown>;

function cases(
  site: Site,
  client: Client,
  pool: pg.Pool,
  endpoint: string,
): Record<string, [count: number, plain: Case, measured: Case]> {
  async function transact(work: (transaction: Transaction) => Promise<unknown>): Promise<void> {
    const connection = await pool.connect();
    await connection.query("begin; insert into orders default values");
    await work(connection);
    await connection.query("commit");
    connection.release();
  }
  const writeOnly = (): Promise<void> => transact(async () => {});
  const repeat = (count: number, act: () => Promise<unknown>): Promise<unknown> =>
    Promise.all(
      Array.from({ length: atOnce }, async () => {
        for (let n = 0; n < count / atOnce; n++) await act();
      }),
    );
  async function untilCompleted(queue: string, count: number, worker: { stop(): unknown }): Promise<void> {
    while ((await client.queue(queue))?.counts.completed !== count) await sleep(20);
    await worker.stop();
  }
  const many = (count: number): ReturnType<typeof ticketNumbered>[] =>
    Array.from({ length: count }, (_, n) => ticketNumbered(n));
  const payload = z.object({ serial: z.number(), score: z.number(), subject: z.string() });
  const concurrency = atOnce;

  function push(queue: string): { stop(): unknown } {
    const env = { TICKETQ_URL: site.url, TICKETQ_WEBHOOK_SECRET: randomBytes(32).toString("base64") };
    const child = spawn(process.execPath, [CLI, "work", "-q", queue, "-c", `${atOnce}`, "--post", endpoint], {
      env,
      stdio: "ignore",
    });
    return { stop: () => child.kill() && once(child, "exit") };
  }

  return {
    "A create in a transaction, against one after it": [
      4000,
      (queue, count) =>
        repeat(count, () => writeOnly().then(() => client.createTicket(ticketNumbered(1), { queue }))),
      (queue, count) =>
        repeat(count, () =>
          transact((transaction) => client.createTicket(ticketNumbered(1), { queue, transaction })),
        ),
    ],
    "10,000 in one call, likewise": [
      10_000,
      (queue, count) => writeOnly().then(() => client.createTickets(many(count), { queue })),
      (queue, count) => transact((transaction) => client.createTickets(many(count), { queue, transaction })),
    ],
    "completeIn, against a return after the transaction": [
      4000,
      (queue, count) => untilCompleted(queue, count, client.work(queue, writeOnly, { concurrency })),
      (queue, count) =>
        untilCompleted(
          queue,
          count,
          client.work(queue, (_, job) => transact((transaction) => job.completeIn(transaction)), {
            concurrency,
          }),
        ),
    ],
    "A typed task's handler, against a plain one": [
      20_000,
      (queue, count) =>
        untilCompleted(
          queue,
          count,
          client.work(queue, () => 1, { concurrency: 64 }),
        ),
      (queue, count) =>
        untilCompleted(
          queue,
          count,
          client.workTasks(
            [defineTask({ name: "email", queue, payload, result: z.number() }).handler(() => 1)],
            { concurrency: 64 },
          ),
        ),
    ],
    "ticketq work --post, against a handler that calls fetch": [
      10_000,
      (queue, count) =>
        untilCompleted(
          queue,
          count,
          site.client.work(
            queue,
            async (ticket) =>
              (await fetch(endpoint, { method: "POST", body: JSON.stringify(ticket) })).text(),
            { concurrency },
          ),
        ),
      (queue, count) => untilCompleted(queue, count, push(queue)),
    ],
  };
}

async function costs(site: Site, { rounds }: Setup): Promise<Finding[]> {
  await using client = await connect({ databaseUrl: site.databaseUrl });
  await using server = createServer((request, response) =>
    request.resume().on("end", () => response.end("1")),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const pool = new pg.Pool({ connectionString: site.databaseUrl, max: atOnce });
  await pool.query("create table orders (id serial)");

  async function time(run: Case, count: number): Promise<number> {
    const queue = randomUUID();
    await fill(client, queue, count);
    const startedAt = performance.now();
    await run(queue, count);
    return performance.now() - startedAt;
  }

  const findings: Finding[] = [];
  for (const [what, [count, plain, measured]] of Object.entries(cases(site, client, pool, endpoint))) {
    const [plainMs, measuredMs]: [number[], number[]] = [[], []];
    for (let round = 0; round < rounds; round++) {
      plainMs.push(await time(plain, count));
      measuredMs.push(await time(measured, count));
    }
    const perSecond = ((1000 * count) / median(measuredMs)).toFixed(0);
    findings.push(within(what, median(measuredMs) / median(plainMs), 5, `${perSecond} a second`));
  }
  await pool.end();
  return findings;
}

/** What the features that live inside a user's program cost. */
export async function program(setup: Setup): Promise<Finding[]> {
  return [...(await starts(setup)), ...(await withSite(setup, (site) => costs(site, setup)))];
}
