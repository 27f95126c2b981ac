import { fork } from "node:child_process";
import type { Contender } from "./contenders/contender.ts";
import type { Outcome } from "./outcome.ts";
import type { RunRequest } from "./run-process.ts";
import { createDatabase } from "./services/database.ts";
import { startRedis } from "./services/redis.ts";
import { type Replica, startReplica } from "./services/replica.ts";
import type { Service } from "./services/service.ts";
import type { Workload } from "./workloads/workload.ts";

/** The workloads bound their own time; this is for a contender that stops answering. */
const RUN_LIMIT_MS = 240_000;

export interface RunSettings {
  postgresUrl: string;
  scale: number;
  signal: AbortSignal;
}

/** Servers are started here and not in the run's process, so that killing that process leaves nothing behind. */
export async function runOnce(
  workload: Workload,
  contender: Contender,
  settings: RunSettings,
): Promise<Outcome> {
  const database = await createDatabase(settings.postgresUrl, workload.databaseSettings);
  let replica: Replica | undefined;
  let redis: Service | undefined;
  try {
    if (contender.backend === "replica") replica = await startReplica(database.url);
    if (contender.backend === "redis") redis = await startRedis();
    const request: RunRequest = {
      workload: workload.name,
      contender: contender.name,
      backendUrl: (replica ?? redis ?? database).url,
      databaseUrl: database.url,
      scale: settings.scale,
    };
    const outcome = await runInProcess(request, settings.signal);
    if (outcome.status !== "measured") return outcome;
    return { ...outcome, idleRss: replica?.idleRss, peakRss: replica?.peakRss() };
  } catch (error) {
    return { status: "failed", reason: error instanceof Error ? error.message : String(error) };
  } finally {
    await replica?.stop();
    await redis?.stop();
    await database.stop();
  }
}

function runInProcess(request: RunRequest, signal: AbortSignal): Promise<Outcome> {
  const child = fork(new URL("./run-process.ts", import.meta.url), { signal, killSignal: "SIGKILL" });
  let outcome: Outcome = { status: "failed", reason: "its process ended with the error above" };
  const limitMs = RUN_LIMIT_MS * Math.max(1, request.scale);
  const timer = setTimeout(() => {
    outcome = { status: "did not finish", reason: `killed after ${limitMs / 1000} s` };
    child.kill("SIGKILL");
  }, limitMs);
  child.once("message", (message: Outcome) => {
    outcome = message;
  });
  child.send(request);
  return new Promise<Outcome>((resolve, reject) => {
    child.on("error", reject);
    child.once("close", () => resolve(outcome));
  }).finally(() => clearTimeout(timer));
}
