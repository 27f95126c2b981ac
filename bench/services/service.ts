import type { ChildProcess } from "node:child_process";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";

export interface Service {
  url: string;
  stop(): Promise<void>;
}

const PATIENCE_MS = 30_000;

/** Waits for the first line of output that passes the test, and kills a process that is too slow to print it. */
export function readyLine(
  child: ChildProcess & { stdout: Readable },
  isReady: (line: string) => boolean,
): Promise<string> {
  const timer = setTimeout(() => child.kill("SIGKILL"), PATIENCE_MS);
  // Never closed: a process whose output nobody reads blocks on a full pipe.
  const lines = createInterface({ input: child.stdout });
  let lastLine = "";
  return new Promise<string>((resolve, reject) => {
    lines.on("line", (line) => {
      lastLine = line;
      if (isReady(line)) resolve(line);
    });
    child.once("error", reject);
    child.once("close", () =>
      reject(new Error(`${child.spawnargs.join(" ")} ended before it was ready. ${lastLine}`)),
    );
  }).finally(() => clearTimeout(timer));
}

export async function terminate(child: ChildProcess): Promise<void> {
  if (child.exitCode !== null || child.signalCode !== null) return;
  const exited = new Promise((resolve) => child.once("exit", resolve));
  const timer = setTimeout(() => child.kill("SIGKILL"), PATIENCE_MS);
  child.kill("SIGTERM");
  await exited;
  clearTimeout(timer);
}
