import { execFile, spawn, spawnSync } from "node:child_process";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { useReplicas } from "../support/servers.ts";

const key = "a-key-that-is-long-enough-for-an-admin";
const replicas = useReplicas({ adminKey: key });
const python = process.env.PYTHON ?? "python3";
const hasGql = spawnSync(python, ["-c", "import gql.transport.requests"]).status === 0;

test.skipIf(!hasGql)(
  "a Python producer and worker on gql complete and fail tickets [needs Python's gql]",
  async () => {
    const env = {
      PATH: process.env.PATH,
      TICKETQ_URL: replicas.a.url,
      TICKETQ_KEY: key,
      PYTHONDONTWRITEBYTECODE: "1",
    };
    const worker = spawn(python, ["examples/python/worker.py"], { env, stdio: "inherit" });
    onTestFinished(() => void worker.kill());
    const { stdout } = await promisify(execFile)(python, ["examples/python/producer.py", "9", "-1", "2"], {
      env,
    });
    expect(stdout).toBe(`9: 3\n-1: FAILED after 2 attempts\n2: ${Math.SQRT2}\n`);
  },
);
