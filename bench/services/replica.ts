import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { readyLine, type Service, terminate } from "./service.ts";

export const CLI = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

export interface Replica extends Service {
  /** The most resident memory so far, in MB. Undefined on a system without /proc. */
  peakRss(): number | undefined;
  /** Resident memory once it listened, before any request. */
  idleRss: number | undefined;
}

export async function startReplica(databaseUrl: string, env: Record<string, string> = {}): Promise<Replica> {
  if (!existsSync(CLI)) throw new Error("ticketq is not built: run `npm run build`.");
  const nodeFlags = process.env.BENCH_SERVER_NODE_OPTIONS?.match(/\S+/g) ?? [];
  const child = spawn(process.execPath, [...nodeFlags, CLI, "serve"], {
    env: { ...process.env, DATABASE_URL: databaseUrl, PORT: "0", ...env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const line = await readyLine(child, (text) => text.includes('"msg":"listening"'));
  return {
    url: (JSON.parse(line) as { url: string }).url,
    idleRss: megabytes(child.pid, "VmRSS"),
    peakRss: () => megabytes(child.pid, "VmHWM"),
    stop: () => terminate(child),
  };
}

function megabytes(pid: number | undefined, field: "VmRSS" | "VmHWM"): number | undefined {
  const path = `/proc/${pid}/status`;
  if (!existsSync(path)) return undefined;
  const kibibytes = readFileSync(path, "utf8").match(new RegExp(`^${field}:\\s+(\\d+)`, "m"))?.[1];
  return kibibytes === undefined ? undefined : (Number(kibibytes) * 1024) / 1e6;
}
