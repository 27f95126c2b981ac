import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { describeOnPostgres } from "../support/databases.ts";
import { spawnNode } from "../support/processes.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();

async function run(example: string, env: Record<string, string>): Promise<string> {
  const { code, stdout, stderr } = await spawnNode([`examples/${example}`], env).exited;
  expect(code, stderr).toBe(0);
  return stdout;
}

test("submit and await with three workers", async () => {
  const printed = await run(
    "submit-and-await.ts",
    replicas.databaseUrl ? { DATABASE_URL: replicas.databaseUrl } : {},
  );
  expect(printed.match(/\d+(?=,)/g)).toEqual(["1", "4", "9", "16", "25", "36"]);
  expect(new Set(printed.match(/says \w+/g)).size).toBe(3);
});

test("typed tasks in one program", async () => {
  const printed = await run(
    "typed-tasks.ts",
    replicas.databaseUrl ? { DATABASE_URL: replicas.databaseUrl } : {},
  );
  expect(printed).toMatch(/^Counted 3 words.\nRefused: payload.text: /);
});

test("submit and await with curl", async () => {
  const env = { PATH: process.env.PATH, TICKETQ_URL: replicas.a.url };
  const { stdout } = await promisify(execFile)("sh", ["examples/submit-and-await.sh"], { env });
  expect(stdout).toBe("1 squared is 1\n2 squared is 4\n3 squared is 9\n");
});

describeOnPostgres("from SQL", () => {
  test("a ticket commits or rolls back with its transaction", async () => {
    expect(await run("sql-transaction.ts", { DATABASE_URL: replicas.databaseUrl })).toBe(
      "Rolled back: The piano is out of stock.\nCommitted: Wrote a receipt for the kettle.\n",
    );
  });
});
