import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { describeOnPostgres } from "../support/databases.ts";
import { command, spawnNode } from "../support/processes.ts";
import { newDatabaseEnv } from "../support/replica-processes.ts";
import { openTransaction, untilBlocked } from "../support/sessions.ts";

const asFirstProcess = ["--map-root-user", "--pid", "--fork", "--kill-child"];
const hasNamespaces = spawnSync("unshare", [...asFirstProcess, "true"]).status === 0;

describeOnPostgres("SIGTERM", () => {
  /** A database on which a start waits, in its migrations, until the test ends. */
  async function heldDatabase() {
    const env = { ...(await newDatabaseEnv()), PORT: "0" };
    await (await openTransaction(env.DATABASE_URL))(
      "select pg_advisory_xact_lock(hashtextextended('migrations', 7100))",
    );
    return env;
  }

  test("ends a replica that is still starting", async () => {
    const env = await heldDatabase();
    const { child, exited } = spawnNode([command, "serve"], env);
    await untilBlocked(env.DATABASE_URL);
    child.kill();
    expect(await exited).toMatchObject({ code: 0 });
  });

  test.skipIf(!hasNamespaces).each([
    ["serve", 0],
    ["migrate", 143],
  ])("ends %s as a container's first process [needs PID namespaces]", async (name, code) => {
    const env = { ...(await heldDatabase()), PATH: process.env.PATH };
    const outer = spawn("unshare", [...asFirstProcess, process.execPath, command, name], { env });
    onTestFinished(() => void outer.kill("SIGKILL"));
    await untilBlocked(env.DATABASE_URL);
    process.kill(Number(readFileSync(`/proc/${outer.pid}/task/${outer.pid}/children`, "utf8")));
    expect((await once(outer, "exit"))[0]).toBe(code);
  });

  test("to npm start reaches the replica", async () => {
    const env = { PATH: process.env.PATH, ...(await newDatabaseEnv()), PORT: "0" };
    const npm = spawn("npm", ["start"], { env, detached: true });
    let output = "";
    npm.stdout.on("data", (text) => {
      output += text;
    });
    onTestFinished(() => void spawnSync("kill", ["-9", "--", `-${npm.pid}`]));
    await expect.poll(() => output).toContain('"listening"');
    npm.kill();
    await expect.poll(() => output).toContain('"stopped"');
  });
});
