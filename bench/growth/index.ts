import { backlogs } from "./backlogs.ts";
import { costs } from "./costs.ts";
import { fields } from "./fields.ts";
import { groups } from "./groups.ts";
import { inputs } from "./inputs.ts";
import { investigation } from "./investigation.ts";
import { neighbours } from "./neighbours.ts";
import { policies } from "./policies.ts";
import { program } from "./program.ts";
import type { Finding, Setup } from "./site.ts";
import { steady } from "./steady.ts";
import { tools } from "./tools.ts";
import { watchers } from "./watchers.ts";
import { workflows } from "./workflows.ts";

/** Studies compare ticketq with itself: what growth and each feature cost. */
export const studies: Record<string, (setup: Setup) => Promise<Finding[]>> = {
  backlogs,
  policies,
  groups,
  investigation,
  workflows,
  program,
  watchers,
  neighbours,
  inputs,
  fields,
  tools,
  costs,
  steady,
};

export function reportFindings(study: string, findings: Finding[]): string {
  const rows = findings.map(
    ({ what, measured, target, met }) => `| ${what} | ${measured} | ${target}: ${met ? "met" : "missed"} |`,
  );
  return ["", study, "", "| What | Measured | Target |", "| --- | --- | --- |", ...rows].join("\n");
}
