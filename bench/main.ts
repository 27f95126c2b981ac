import { availableParallelism, cpus } from "node:os";
import type { Contender } from "./contenders/contender.ts";
import { reportFindings, studies } from "./growth/index.ts";
import { type Options, parseOptions, USAGE } from "./options.ts";
import { report } from "./report.ts";
import { runRounds } from "./run-rounds.ts";
import { execute } from "./services/database.ts";
import { providePostgres } from "./services/postgres.ts";
import { hasRedis } from "./services/redis.ts";

async function benchmark(
  { workloads, studyNames, contenders, rounds, scale }: Options,
  signal: AbortSignal,
): Promise<void> {
  const postgres = await providePostgres();
  try {
    console.log(`${await describeSetup(postgres.url)}\nRounds: ${rounds}. Scale: ${scale}.`);
    console.log("Ratios are to the fastest Postgres-backed peer that ran.");
    const available = withoutMissing(contenders);
    for (const workload of workloads) {
      const entrants = available.filter(({ backend }) => !(workload.postgresOnly && backend === "redis"));
      const standings = await runRounds(workload, entrants, rounds, {
        postgresUrl: postgres.url,
        scale,
        signal,
      });
      console.log(report(workload, standings));
      // A peer may be too slow to finish; ticketq may not.
      const faulty = standings.some(
        ({ contender, dropout }) =>
          dropout && (dropout.status === "failed" || contender.backend.endsWith("replica")),
      );
      if (faulty) process.exitCode = 1;
    }
    for (const [name, study] of Object.entries(studies)) {
      signal.throwIfAborted();
      if (studyNames.includes(name))
        console.log(reportFindings(name, await study({ postgresUrl: postgres.url, rounds, scale })));
    }
  } finally {
    await postgres.stop();
  }
}

function withoutMissing(contenders: Contender[]): Contender[] {
  if (contenders.every(({ backend }) => backend !== "redis") || hasRedis()) return contenders;
  console.log("Redis is skipped: redis-server is not on the PATH.");
  return contenders.filter(({ backend }) => backend !== "redis");
}

async function describeSetup(postgresUrl: string): Promise<string> {
  const settings = await execute<{ text: string }>(
    postgresUrl,
    `select name || '=' || current_setting(name) as text
     from unnest(array['server_version', 'shared_buffers', 'fsync', 'synchronous_commit']) as name`,
  );
  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.versions.node}`;
  return `${machine}.\nPostgres: ${settings.map(({ text }) => text).join(", ")}.`;
}

// The throwaway Postgres is a daemon, which would outlive a process that simply died of the signal.
const interruption = new AbortController();
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(signal, () => interruption.abort(new Error("Interrupted.")));
}

try {
  const options = parseOptions(process.argv.slice(2));
  if (options.help) console.log(USAGE);
  else await benchmark(options, interruption.signal);
} catch (error) {
  console.error(error instanceof Error && error.message ? error.message : error);
  process.exitCode = 1;
}
