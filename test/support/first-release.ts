import { execFile, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const root = fileURLToPath(new URL("../..", import.meta.url));
const firstCommit = "c123684";

/** A shallow clone or a copy without git does not have it. */
export const hasFirstRelease = spawnSync("git", ["cat-file", "-e", firstCommit], { cwd: root }).status === 0;

/** Where `buildFirstRelease` puts release 0.1. */
export const firstRelease = join(root, "node_modules/.cache/ticketq-0.1");

export const mainOf = (folder: string): string => join(folder, "dist/cli/main.js");

/** Builds release 0.1 from git history, with its own dependencies, unless an earlier run did. */
export async function buildFirstRelease(): Promise<void> {
  if (existsSync(firstRelease)) return;
  const partial = `${firstRelease}.partial`;
  await rm(partial, { recursive: true, force: true });
  await mkdir(partial, { recursive: true });
  const run = (program: string, ...args: string[]) => promisify(execFile)(program, args, { cwd: partial });
  await run("git", "-C", root, "archive", "--output", join(partial, "source.tar"), firstCommit);
  await run("tar", "-xf", "source.tar");
  await run("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline");
  await run("node_modules/.bin/tsc");
  await rename(partial, firstRelease);
}
