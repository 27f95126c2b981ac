import { execFile, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { cp, mkdir, readFile, rename, rm, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { createFolder } from "./databases.ts";

const root = fileURLToPath(new URL("../..", import.meta.url));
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

/** A copy of this build under another version, with files under migrations/ added or edited. Gives its command. */
export async function laterRelease(version: string, edits: Record<string, (text: string) => string> = {}) {
  const { path, drop } = await createFolder();
  onTestFinished(drop);
  for (const part of ["dist", "migrations"])
    await cp(join(root, part), join(path, part), { recursive: true });
  await symlink(join(root, "node_modules"), join(path, "node_modules"));
  const manifest = JSON.parse(await readFile(join(root, "package.json"), "utf8"));
  await writeFile(join(path, "package.json"), JSON.stringify({ ...manifest, version }));
  for (const [name, edit] of Object.entries(edits)) {
    const file = join(path, "migrations", name);
    await writeFile(file, edit(existsSync(file) ? await readFile(file, "utf8") : ""));
  }
  return mainOf(path);
}
