import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { createDatabase, createFolder, describeOnPostgres, query } from "../support/databases.ts";
import { spawnNode } from "../support/processes.ts";

const demo = fileURLToPath(new URL("../../examples/two-replicas.ts", import.meta.url));
const runDemo = (env: Record<string, string>) => spawnNode([demo], env).exited;

const scene = `Using the Postgres at DATABASE_URL, in the queue <queue>
  replica 1  <url>
  replica 2  <url>

Create five tickets (S is the replica, P the priority)
  replica 1  T-S1-P2  <id>
  replica 2  T-S2-P1  <id>
  replica 2  T-S2-P2  <id>
  replica 1  T-S1-P1  <id>
  replica 1  T-S1-P3  <id>

List them: lowest priority number first, then first come
  replica 1  T-S2-P1  T-S1-P1  T-S1-P2  T-S2-P2  T-S1-P3
  replica 2  T-S2-P1  T-S1-P1  T-S1-P2  T-S2-P2  T-S1-P3

Drain them: each is handed out once
  replica 2  T-S2-P1  T-S1-P1  T-S1-P2  T-S2-P2  T-S1-P3
  replica 1  (nothing left)

What a WebSocket subscriber on each replica saw
  replica 1          replica 2
  CREATED T-S1-P2    CREATED T-S1-P2
  CREATED T-S2-P1    CREATED T-S2-P1
  CREATED T-S2-P2    CREATED T-S2-P2
  CREATED T-S1-P1    CREATED T-S1-P1
  CREATED T-S1-P3    CREATED T-S1-P3
  DRAINED T-S2-P1    DRAINED T-S2-P1
  DRAINED T-S1-P1    DRAINED T-S1-P1
  DRAINED T-S1-P2    DRAINED T-S1-P2
  DRAINED T-S2-P2    DRAINED T-S2-P2
  DRAINED T-S1-P3    DRAINED T-S1-P3
`;

describeOnPostgres("the demo", () => {
  test("plays the scene in a queue of its own, and stops its replicas", async () => {
    const { url, drop } = await createDatabase();
    onTestFinished(drop);

    const { code, stdout, stderr } = await runDemo({ DATABASE_URL: url });

    expect(code, stderr).toBe(0);
    const printed = stdout
      .replace(/demo-\w{8}/, "<queue>")
      .replace(/http:\S+/g, "<url>")
      .replace(/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g, "<id>");
    expect(printed).toBe(scene);
    expect(await query(url, "select name from ticketq.queues")).toEqual([
      { name: expect.stringMatching(/^demo-/) },
    ]);
    expect(await query(url, "select id from ticketq.replicas")).toEqual([]);
  });
});

test("the demo says what it needs when there is no Postgres", async () => {
  const { path, drop } = await createFolder();
  onTestFinished(drop);

  const { code, stdout, stderr } = await runDemo({ PG_BINDIR: path });

  expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
  expect(stderr).toContain("Set DATABASE_URL, or install Postgres");
});
