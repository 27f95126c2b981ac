import { median } from "./median.ts";
import type { Standing } from "./run-rounds.ts";
import type { Workload } from "./workloads/workload.ts";

const HEADINGS = ["Contender", "Median", "Min–max", "Ratio", "Target", "RSS idle / peak"];

/** A workload's results as Markdown that also lines up in a terminal. */
export function report(workload: Workload, standings: Standing[]): string {
  const baseline = fastestPeer(workload, standings);
  const rows = standings.map((standing) => row(workload, standing, baseline));
  const notes = standings.flatMap(({ contender, dropout }) =>
    dropout ? [`${contender.name} ${dropout.status}: ${dropout.reason}`] : [],
  );
  return `\n${[`${workload.name}: ${workload.summary}`, table(rows), ...notes].join("\n\n")}\n`;
}

/** A peer that finished only some rounds still counts: leaving it out could only flatter ticketq. */
function fastestPeer({ unit }: Workload, standings: Standing[]): number | undefined {
  const medians = standings
    .filter(({ contender, runs }) => contender.backend === "postgres" && runs.length > 0)
    .map(({ runs }) => median(runs.map(({ value }) => value)));
  if (medians.length === 0) return undefined;
  return unit === "ms" ? Math.min(...medians) : Math.max(...medians);
}

function row(workload: Workload, standing: Standing, baseline: number | undefined): string[] {
  const { contender, runs, dropout } = standing;
  if (dropout && (dropout.status === "failed" || runs.length === 0)) return [contender.name, dropout.status];
  const format = (value: number): string =>
    workload.unit === "ms" ? value.toFixed(2) : Math.round(value).toLocaleString("en-US");
  const values = runs.map(({ value }) => value);
  const ratio = baseline === undefined ? undefined : median(values) / baseline;
  return [
    contender.name,
    `${format(median(values))}${workload.unit === "ms" ? " ms" : "/s"}`,
    `${format(Math.min(...values))}–${format(Math.max(...values))}`,
    ratio === undefined ? "" : `${ratio.toFixed(2)}×`,
    verdict(workload, workload.targets[contender.name], ratio),
    memory(standing),
  ];
}

function verdict({ unit }: Workload, target: number | undefined, ratio: number | undefined): string {
  if (target === undefined) return "";
  if (ratio === undefined) return `${target}×`;
  const met = unit === "ms" ? ratio <= target : ratio >= target;
  return `${target}× ${met ? "met" : "missed"}`;
}

function memory({ runs }: Standing): string {
  const idle = runs.flatMap(({ idleRss }) => idleRss ?? []);
  const peak = runs.flatMap(({ peakRss }) => peakRss ?? []);
  return peak.length === 0 ? "" : `${Math.round(median(idle))} / ${Math.round(Math.max(...peak))} MB`;
}

function table(rows: string[][]): string {
  const widths = HEADINGS.map((heading, column) =>
    Math.max(heading.length, ...rows.map((cells) => cells[column]?.length ?? 0)),
  );
  const line = (cells: string[]): string =>
    `| ${widths.map((width, column) => (cells[column] ?? "").padEnd(width)).join(" | ")} |`;
  return [HEADINGS, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("\n");
}
