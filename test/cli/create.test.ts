import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { type Data, newQueue } from "../support/api.ts";
import { cliAt, jsonLines } from "../support/cli.ts";
import { proxyTo } from "../support/clients.ts";
import { createFolder } from "../support/databases.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();
const names = async (queue: string): Promise<string[]> =>
  (await replicas.a.list(queue)).map(({ name }: Data) => name);

test("a file of many batches is stored in order, from the line asked for", async () => {
  const [cli, queue, folder] = [cliAt(replicas.a.url), newQueue(), await createFolder()];
  onTestFinished(folder.drop);
  const all = Array.from({ length: 9000 }, (_, n) => `é${n}`);
  const file = join(folder.path, "tickets.jsonl");
  await writeFile(file, all.map((name) => JSON.stringify({ name })).join("\n"));
  expect((await cli.run("create", "-q", queue, "-f", file, "--from-line", "3")).stdout).toContain(
    "8998 tickets",
  );
  expect(jsonLines((await cli.run("drain", "-q", queue)).stdout).map(({ name }) => name)).toEqual(
    all.slice(2),
  );
});

test.for([
  ['{"name": ', "not JSON"],
  ["[]", "must be an object"],
  ['{"name": "x", "payload": {"id": 9007199254740993}}', "would be rounded"],
  ['{"name": "x", "priority": 99999}', "priority must be"],
  ['{"name": "x", "priorty": 1}', "priorty is not a known field"],
  ['{"name": "x", "runAt": "2030-01-02 03:04"}', "runAt must be an RFC 3339 time"],
  ['{"name": "caf\xe9"}', "not UTF-8"],
])("the bad line %s is named, and only the lines before it are stored", async ([line, reason]) => {
  const queue = newQueue();
  const input = Buffer.from(
    `\xef\xbb\xbf{"name":"a"}\r\n\r\n{"name":"b"}\n${line}\n{"name":"c"}\n`,
    "latin1",
  );
  const { code, stderr } = await cliAt(replicas.a.url).feed(input, "create", "-q", queue, "-f", "-");
  expect(stderr).toMatch(new RegExp(`Stored 2 tickets.*--from-line 4.*Line 4: .*${reason}`, "s"));
  expect([code, await names(queue)]).toEqual([1, ["a", "b"]]);
});

test("a slow pipe's lines are stored as they come, and an interruption says how far it got", async () => {
  const queue = newQueue();
  const { child, exited } = cliAt(replicas.a.url).start("create", "-q", queue, "-f", "-", "--json");
  child.stdin.write('{"name":"a"}\n');
  await expect.poll(() => names(queue)).toEqual(["a"]);
  child.kill("SIGINT");
  expect(await exited).toMatchObject({ code: 1, stdout: '{"stored":1,"nextLine":2}\n' });
});

test.each([
  ["before", "Nothing from there on was stored"],
  ["after", "Lines 2 to 3 got no answer"],
])("a server that goes silent %s the first line leaves: %s", async (when, report) => {
  const [proxy, queue] = [await proxyTo(replicas.a.url), newQueue()];
  if (when === "before") proxy.fault = "silence";
  const { child, exited } = cliAt(proxy.url).start("create", "-q", queue, "-f", "-", "--timeout-ms", "1000");
  child.stdin.write('{"name":"a"}\n');
  if (when === "after") await expect.poll(() => proxy.answers).toBe(1);
  proxy.fault = "silence";
  child.stdin.end('{"name":"b"}\n{"name":"c"}\n');
  expect(await exited).toMatchObject({ code: 1, stderr: expect.stringContaining(report) });
});
