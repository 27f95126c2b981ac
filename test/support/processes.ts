import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { apiAt, type Data } from "./api.ts";

export const command = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

export const hasProgram = (name: string): boolean => !spawnSync(name, ["--version"]).error;

/** Starts Node with these arguments, and none of the developer's own settings. It is killed when the test ends. */
export function spawnNode(args: string[], env: Record<string, string> = {}) {
  const child = spawn(process.execPath, args, { env: { PATH: process.env.PATH, ...env } });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
    });
  }
  const exited = once(child, "close").then(([code]) => ({ code, ...output }));
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await exited;
  });
  return { child, output, exited };
}

export const runCommand = (args: string[], env: Record<string, string> = {}) =>
  spawnNode([command, ...args], env).exited;

/** A replica in a process of its own, once it listens. */
export async function spawnReplica(env: Record<string, string>, flags: string[] = [], main = command) {
  const { child, output, exited } = spawnNode([main, "serve", ...flags], { PORT: "0", ...env });
  const logs: Data[] = [];
  const url = await new Promise<string>((resolve, reject) => {
    createInterface(child.stdout).on("line", (line) => {
      logs.push(JSON.parse(line));
      if (logs.at(-1).msg === "listening") resolve(logs.at(-1).url);
    });
    void exited.then(({ stderr }) => reject(new Error(stderr)));
  });
  return { ...apiAt(url, env.TICKETQ_ADMIN_KEY), child, output, exited, logs };
}
