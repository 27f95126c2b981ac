import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { postgresUrl } from "../support/databases.ts";
import { spawnNode } from "../support/processes.ts";
import { newDatabaseEnv } from "../support/replica-processes.ts";

const guide = readFileSync("docs/tenants.md", "utf8");
const firstBlock = (language: string) => guide.split(`\`\`\`${language}\n`)[1].split("```")[0];

test("the guide to tenants shows the example's own code, and what it prints", async () => {
  const env = postgresUrl ? await newDatabaseEnv() : {};
  const { code, stdout, stderr } = await spawnNode(["examples/tenants.ts"], env).exited;
  expect(code, stderr).toBe(0);
  expect(stdout).toBe(firstBlock("text"));
  expect(readFileSync("examples/tenants.ts", "utf8")).toContain(firstBlock("ts"));
});
