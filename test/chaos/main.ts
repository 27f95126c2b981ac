import { parseArgs } from "node:util";
import { runChaos } from "./run.ts";

const { values } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    tickets: { type: "string", default: "1000000" },
    faults: { type: "string", default: "200" },
    upgrade: { type: "boolean", default: false },
  },
});

const [seed = 0, tickets = 0, faults = 0] = [values.seed, values.tickets, values.faults].map(Number);
if (![seed, tickets, faults].every(Number.isSafeInteger))
  throw new Error("--seed, --tickets and --faults take whole numbers.");

const problems = await runChaos({ seed, tickets, faults, upgrade: values.upgrade, report: console.log });
console.log(
  problems.length === 0
    ? "Every promise held."
    : `${problems.length} problems:\n${problems.slice(0, 20).join("\n")}`,
);
process.exit(problems.length === 0 ? 0 : 1);
