import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { clientOf, proxyTo } from "../support/clients.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { withKey } from "../support/keys.ts";
import { hasProgram, spawnNode } from "../support/processes.ts";
import { useReplicas } from "../support/servers.ts";

const adminKey = "owner";
const replicas = useReplicas({ adminKey });

const workerEnv = async (url = replicas.a.url) => ({
  TICKETQ_URL: url,
  TICKETQ_KEY: (await withKey(replicas.a, { roles: ["WORKER"], queues: ["uploads", "ocr"] })).secret,
});

async function expectUploadToWork(): Promise<void> {
  const env = {
    TICKETQ_URL: replicas.b.url,
    TICKETQ_KEY: (await withKey(replicas.a, { roles: ["PRODUCER"] })).secret,
  };
  const { code, stdout, stderr } = await spawnNode(["examples/documents/upload.ts"], env).exited;
  expect(code, stderr).toBe(0);
  expect(stdout).toMatch(/3 of 3 pages read\nONE TWO THREE\n$/);
}

test("the guide to workflows shows the example's own code, which works", async () => {
  const blocks = [...readFileSync("docs/workflows.md", "utf8").matchAll(/```ts\n(.*?)```/gs)].map(
    ([, code]) => code,
  );
  expect(readFileSync("examples/documents/worker.ts", "utf8")).toContain(blocks[0]);
  expect(readFileSync("examples/documents/upload.ts", "utf8")).toContain(blocks[1]);
  spawnNode(["examples/documents/worker.ts"], await workerEnv());
  await expectUploadToWork();
});

test.skipIf(!hasProgram("python3"))("a worker without the client does the same [needs Python]", async () => {
  const env = { PATH: process.env.PATH, ...(await workerEnv()) };
  const worker = spawn("python3", ["examples/documents/worker.py"], { env, stdio: "inherit" });
  onTestFinished(() => void worker.kill("SIGKILL"));
  await expectUploadToWork();
});

describeOnPostgres("the document example", () => {
  test("gives the same result wherever its worker is killed", { timeout: 180_000 }, async () => {
    const client = clientOf(replicas.b.url, { key: adminKey });
    let kills = 0;
    // Each round kills the worker after one more of its calls has taken effect, until a round needs no more calls than that.
    for (let killed = true; killed;) {
      const proxy = await proxyTo(replicas.a.url);
      const { id } = await client.createTicket(
        { name: "contract", payload: "one|two|three" },
        { queue: "uploads" },
      );
      const workers = [spawnNode(["examples/documents/worker.ts"], await workerEnv(proxy.url))];
      let splitWasStored = false;
      killed = false;
      proxy.loseAnswer = ++kills;
      let restarting: Promise<unknown> | undefined;
      async function restart(): Promise<void> {
        killed = workers[0].child.kill("SIGKILL");
        await workers[0].exited;
        splitWasStored = (await client.ticketWorkflow(id))!.steps.length > 0;
        workers.push(spawnNode(["examples/documents/worker.ts"], await workerEnv()));
      }
      proxy.afterLoss = () => (restarting = restart());

      await expect
        .poll(async () => {
          // This stands in for the half minute that the dead worker's leases would take to lapse.
          const worker = `%:${workers[0].child.pid}`;
          if (killed)
            await replicas.sql("update ticketq.leases set expires_at = now() where worker like $1", [worker]);
          const { steps } = (await client.ticketWorkflow(id))!;
          if (steps.some(({ name }) => name === "review"))
            await client.signalTicket(id, "review", { approved: true });
          return client.ticket(id);
        })
        .toMatchObject({ state: "COMPLETED", result: "ONE TWO THREE" });

      await restarting;
      for (const { child } of workers) child.kill("SIGKILL");
      const outputs = await Promise.all(workers.map(({ exited }) => exited));
      if (splitWasStored) expect(outputs[1].stdout).toBe("");
      expect((await client.linkedTickets(id, "children"))!.nodes).toHaveLength(3);
    }
    expect(kills).toBeGreaterThan(12);
    expect((await client.queue("ocr"))!.counts).toMatchObject({ waiting: 0, claimed: 0, failed: 0 });
  });
});
