import { execFile, spawn, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { buildSchema, parse, validate } from "graphql";
import { expect, onTestFinished, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { createServer } from "../../src/index.ts";
import { apiAt } from "../support/api.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { useReplicas } from "../support/servers.ts";
import { blocksIn } from "./pages.ts";

const replicas = useReplicas();
const run = promisify(execFile);
const outputOn = (page: string) => `${blocksIn("text").find((block) => block.page === page)!.text}\n`;
const atReplica = (text: string) => text.replaceAll("127.0.0.1:4000", new URL(replicas.a.url).host);

/** It lies inside the checkout, so that a block can import ticketq by name. */
async function newFolder(): Promise<string> {
  const folder = await mkdtemp("test/docs/blocks-");
  onTestFinished(() => rm(folder, { recursive: true }));
  return folder;
}

async function saveTypeScript(): Promise<string> {
  const folder = await newFolder();
  for (const { page, index, text, title } of blocksIn("ts"))
    await writeFile(join(folder, title ?? `${basename(page, ".md")}-${index}.ts`), atReplica(text));
  return folder;
}

test("the TypeScript blocks compile", async () => {
  const folder = await saveTypeScript();
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: "nodenext",
    target: "esnext",
    moduleDetection: "force",
    allowImportingTsExtensions: true,
    types: ["node"],
  };
  await writeFile(
    join(folder, "tsconfig.json"),
    JSON.stringify({ compilerOptions, include: [".", "../assumed.d.ts"] }),
  );
  expect(spawnSync("npx", ["tsc", "-p", folder], { encoding: "utf8" })).toMatchObject({
    stdout: "",
    status: 0,
  });
});

test("the README's scene and worker, and Getting started, print what they say", async () => {
  const scene = blocksIn("sh").find(({ text }) => text.startsWith("gql()"))!;
  expect((await run("bash", ["-c", atReplica(scene.text)])).stdout).toContain(outputOn("README.md"));

  const folder = await saveTypeScript();
  expect((await run(process.execPath, [join(folder, "README-0.ts")])).stdout).toBe("49\n");
  const worker = spawn(process.execPath, [join(folder, "worker.ts")], { stdio: "ignore" });
  onTestFinished(() => void worker.kill());
  expect((await run(process.execPath, [join(folder, "signup.ts")])).stdout).toBe(
    outputOn("docs/getting-started.md"),
  );
});

const schema = buildSchema(readFileSync("schema.graphql", "utf8"));

test.each(blocksIn("graphql"))("GraphQL block $index of $page fits the schema", ({ text }) => {
  expect(validate(schema, parse(text))).toEqual([]);
});

test.each(blocksIn("sh"))("shell block $index of $page is well formed", ({ text }) => {
  const commands = text.startsWith("$ ") ? text.match(/(?<=^\$ ).*/gm)!.join("\n") : text;
  expect(spawnSync("bash", ["-n"], { input: commands, encoding: "utf8" }).stderr).toBe("");
});

const configFiles = blocksIn("yaml").filter(({ text }) => /^(queues|schedules):/.test(text));

test.each(configFiles)(
  "YAML block $index of $page is a configuration that a server takes",
  async ({ text }) => {
    const folder = await newFolder();
    const config = join(folder, "ticketq.yaml");
    await writeFile(config, text);
    const storage = replicas.databaseUrl
      ? { databaseUrl: replicas.databaseUrl }
      : { dataDir: join(folder, "data") };
    const server = await createServer({ ...storage, config, port: 0, logLevel: "error" });
    onTestFinished(server.close);
    const [[kind, entries]] = Object.entries<object>(parseYaml(text));
    expect(await apiAt(server.url).call(`{ ${kind} { name } }`)).toContainEqual({
      name: Object.keys(entries)[0],
    });
  },
);

describeOnPostgres("the SQL blocks", () => {
  test.each(blocksIn("sql").filter(({ text }) => !text.includes("$1")))(
    "block $index of $page runs",
    async ({ text }) => {
      await replicas.sql(`create table if not exists orders (id integer);
        do $$ begin create role app; exception when duplicate_object then null; end $$`);
      await expect(replicas.sql(text)).resolves.not.toThrow();
    },
  );
});
