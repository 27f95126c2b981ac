import { hash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { release } from "./release.ts";

// Each file under migrations/functions/ defines the function or view that it is named for. It is installed with
// a checksum of all the files after its name, so replicas of two releases can each call their own. Those in
// stable/ are called by users or by triggers, so they keep their plain names and are replaced in place.

const folder = fileURLToPath(new URL("../../migrations/functions/", import.meta.url));

/** These come last, in this order. A view needs the functions that it calls, and read_tickets returns a view's rows. */
const lateStages = ["views/", "tickets/read_tickets.sql", "stable/"];
const stageOf = (path: string): number => lateStages.findIndex((start) => path.startsWith(start));

// The order and the text are the same on every platform, and so is the checksum.
const paths = readdirSync(folder, { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".sql"))
  .map((path) => path.replaceAll(sep, "/"))
  .sort()
  .sort((a, b) => stageOf(a) - stageOf(b));
const source = paths
  .map((path) => readFileSync(join(folder, path), "utf8").replaceAll("\r\n", "\n"))
  .join("\n");

export const checksum: string = hash("sha256", release + source).slice(0, 8);

const versionedNames = new Set(
  paths.filter((path) => !path.startsWith("stable/")).map((path) => basename(path, ".sql")),
);

/** The name by which this release calls one of its functions or views, for a statement's text. */
export function installed(name: string): string {
  if (!versionedNames.has(name)) throw new Error(`There is no ${name}.sql under migrations/functions/.`);
  return `ticketq.${name}_${checksum}`;
}

/** Rewrites SQL that uses the names of the source files to use the installed ones. */
export function withInstalledNames(text: string): string {
  return text.replace(/\bticketq\.(\w+)/g, (whole, name: string) =>
    versionedNames.has(name) ? installed(name) : whole,
  );
}

/** The statements that install this release's functions and drop obsolete ones. They need one transaction. */
export function installScript(): string {
  const names = [...versionedNames].map((name) => `${name}_${checksum}`);
  // With the bodies unchecked, a function may come before the ones that it calls.
  return withInstalledNames(`set local check_function_bodies = off;

${source}
select ticketq.finish_upgrade('${checksum}', '${release}', '{${names.join(", ")}}');
`);
}
