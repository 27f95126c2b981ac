import { parseArgs } from "node:util";
import type { Contender } from "./contenders/contender.ts";
import { contenders } from "./contenders/index.ts";
import { studies } from "./growth/index.ts";
import { workloads } from "./workloads/index.ts";
import type { Workload } from "./workloads/workload.ts";

export const USAGE = `Usage: node bench/main.ts [workload or study…] [options]

Workloads: ${workloads.map(({ name }) => name).join(", ")}
Studies: ${Object.keys(studies).join(", ")}
With no name, all of both run.
Contenders: ${contenders.map(({ name }) => name).join(", ")}

  --rounds <n>      runs of each contender (3)
  --scale <factor>  multiplies ticket counts and durations (1)
  --only <regex>    runs only the contenders whose names match

  BENCH_DATABASE_URL         a Postgres on loopback to create databases in (a throwaway one by default)
  BENCH_SERVER_NODE_OPTIONS  node flags for the replica, such as --cpu-prof
  PG_BINDIR                  the programs of the throwaway Postgres`;

export interface Options {
  workloads: Workload[];
  studyNames: string[];
  contenders: Contender[];
  rounds: number;
  scale: number;
  help: boolean;
}

export function parseOptions(args: string[]): Options {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      rounds: { type: "string", default: "3" },
      scale: { type: "string", default: "1" },
      only: { type: "string", default: "" },
      help: { type: "boolean", short: "h", default: false },
    },
  });
  const rounds = Number(values.rounds);
  if (!Number.isInteger(rounds) || rounds < 1) throw new Error("--rounds must be a whole number above 0.");
  const scale = Number(values.scale);
  if (!Number.isFinite(scale) || scale <= 0) throw new Error("--scale must be a number above 0.");
  const only = new RegExp(values.only, "i");
  const chosen = contenders.filter(({ name }) => only.test(name));
  if (chosen.length === 0) throw new Error(`No contender matches "${values.only}". --help lists them.`);
  return {
    workloads:
      positionals.length > 0
        ? positionals.filter((name) => !(name in studies)).map(workloadNamed)
        : workloads,
    studyNames: Object.keys(studies).filter((name) => positionals.length === 0 || positionals.includes(name)),
    contenders: chosen,
    rounds,
    scale,
    help: values.help,
  };
}

function workloadNamed(name: string): Workload {
  const workload = workloads.find((candidate) => candidate.name === name);
  if (!workload) throw new Error(`There is no workload "${name}". --help lists them.`);
  return workload;
}
