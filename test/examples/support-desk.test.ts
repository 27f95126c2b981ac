import { expect, test } from "vitest";
import { postgresUrl } from "../support/databases.ts";
import { spawnNode } from "../support/processes.ts";
import { newDatabaseEnv } from "../support/replica-processes.ts";

test("the support desk shares its agents among three tiers", async () => {
  const env = postgresUrl ? await newDatabaseEnv() : {};
  const { code, stdout, stderr } = await spawnNode(["examples/support-desk.ts"], env).exited;
  expect(code, stderr).toBe(0);
  expect(stdout.trim().split("\n")).toEqual([
    "gold: 10 answered, 2 waiting, SLA met",
    "silver: 6 answered, 6 waiting, SLA met",
    "bronze: 2 answered, 10 waiting, SLA met",
  ]);
});
