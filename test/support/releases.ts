import { existsSync } from "node:fs";
import { cp, readFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { createFolder } from "./databases.ts";
import { mainOf, root } from "./first-release.ts";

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
