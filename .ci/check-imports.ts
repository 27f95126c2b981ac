// Checks that imports go one way, as docs/architecture.md draws them.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";

/** The other folders of src/ that each may import. */
const allowed: Record<string, string[]> = {
  model: [],
  db: ["model"],
  queue: ["model", "db"],
  cluster: ["model", "db"],
  graphql: ["model", "queue", "cluster"],
  server: ["model", "db", "queue", "cluster", "graphql"],
  client: ["model"],
  dashboard: ["model", "client"],
  cli: ["model", "client", "server"],
  "in-process": ["model", "db", "queue", "graphql", "server", "client"],
  "index.ts": ["client", "server", "in-process"],
};

/** Libraries that only some files may import, by the start of their paths. The rest of the code also runs in browsers. */
const confined: [library: RegExp, users: RegExp][] = [
  [/^(pg|kysely)$/, /^(db|queue|cluster|server)\//],
  [/^(graphql|graphql-jit|graphql-yoga|@pothos\/.*)$/, /^(graphql|server)\//],
  [/^node:/, /^(db|queue|cluster|graphql|server|cli|in-process)\/|^client\/node/],
];

const topFolder = (path: string): string => path.split(sep)[0] ?? "";

function mayImport(file: string, target: string): boolean {
  if (!target.startsWith("."))
    return confined.every(
      ([library, users]) => !library.test(target) || users.test(file.replaceAll(sep, "/")),
    );
  const [from, to] = [topFolder(file), topFolder(join(dirname(file), target))];
  return from === to || (allowed[from]?.includes(to) ?? false);
}

for (const file of readdirSync("src", { recursive: true, encoding: "utf8" }).filter((name) =>
  /\.tsx?$/.test(name),
)) {
  for (const [, target = ""] of readFileSync(join("src", file), "utf8").matchAll(
    /\b(?:from |import |import\(\s*)"([^"]+)"/g,
  )) {
    if (mayImport(file, target)) continue;
    console.error(`src/${file} may not import ${target}. See docs/architecture.md.`);
    process.exitCode = 1;
  }
}
