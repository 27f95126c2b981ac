import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { type Api, apiAt, type Data, unwrap } from "../support/api.ts";
import { createFolder, describeOnPostgres } from "../support/databases.ts";
import { pause, resume } from "../support/policies.ts";
import { command, spawnReplica } from "../support/processes.ts";
import { newDatabaseEnv } from "../support/replica-processes.ts";
import { openTransaction } from "../support/sessions.ts";
import { times } from "../support/tickets.ts";

const create = "mutation ($inputs: [TicketInput!]!) { createTickets(inputs: $inputs) { id } }";

/** Calls with bodies that do not say how long they are. */
const inChunks = ({ url }: Api) => ({
  async call(query: string, variables: object) {
    const body = new Blob([JSON.stringify({ query, variables })]).stream();
    const headers = { "content-type": "application/json" };
    return unwrap(await (await fetch(url, { method: "POST", headers, body, duplex: "half" })).json());
  },
});

const page = "{ tickets { nodes { payload } } }";
const outcomeOf = (answer: Promise<Data>) =>
  answer.then(
    ({ nodes }) => nodes.length,
    (error: Data) => error.code ?? error[0]?.extensions.code,
  );

/** Each of these asks for pages, and reads no answer until the function that it gives is called. */
async function pagesOverHttp(api: Api, count: number) {
  const responses = await times(count, () => api.post(JSON.stringify({ query: page })));
  return () =>
    Promise.all(responses.map((response) => outcomeOf(response.json().then((body) => unwrap(body).tickets))));
}

async function pagesOverSocket(api: Api, count: number) {
  const socket = api.socket();
  const connected = new Promise<Data>((resolve) => socket.client.on("connected", resolve));
  const outcomes = times(count, () => outcomeOf(socket.call(page)));
  const ws = await connected;
  ws.pause();
  await expect.poll(() => answeredPages(api)).toBe(count);
  return () => {
    ws.resume();
    return outcomes;
  };
}

async function answeredPages({ url }: Api): Promise<number> {
  const metrics = await (await fetch(new URL("/metrics", url))).text();
  return Number(/_count\{[^}]*"tickets"[^}]*\} (\d+)/.exec(metrics)?.[1]);
}

async function stallWorker(transport: string) {
  const replica = await spawnReplica({ ...(await newDatabaseEnv()), TICKETQ_ADMIN_KEY: "admin" });
  const { secret } = await replica.call('mutation { createApiKey(name: "w", roles: [WORKER]) { secret } }');
  const worker = apiAt(replica.url, secret);
  for (let n = 0; n < 5; n++)
    await replica.create(`q${n}`, Array(15).fill({ name: "t", payload: "x".repeat(1_000_000) }));
  await Promise.all([0, 1, 2, 3, 4].map((n) => pause(replica, `q${n}`)));

  const claim = (n: number) =>
    `mutation { claimTickets(queue: "q${n}", limit: 15, waitMs: 30000) { ticket { payload } } }`;
  const unread = [];
  const socket = worker.socket();
  const connected = new Promise<Data>((resolve) => socket.client.on("connected", resolve));
  for (let n = 0; n < 5; n++) {
    if (transport === "WebSocket") socket.subscribe(claim(n));
    else unread.push(worker.post(JSON.stringify({ query: claim(n) }), { accept: transport }));
  }
  const probe = () =>
    worker.call("{ viewer { roles } }").then(
      () => "served",
      ({ code }) => code,
    );
  await socket.call("{ viewer { roles } }");
  (await connected).pause();
  await Promise.all([0, 1, 2, 3, 4].map((n) => resume(replica, `q${n}`)));

  await expect.poll(probe).toBe("OVERLOADED");
  expect(await replica.create("other", [{ name: "x" }])).toHaveLength(1);
  await expect.poll(probe, { timeout: 45_000, interval: 500 }).toBe("served");
  (await connected).resume();
  await Promise.all(unread);
}

describeOnPostgres("a replica with a 256 MB heap", () => {
  test.each([
    ["large calls over HTTP", 120, 1, (replica: Api) => replica],
    ["large calls in chunks", 120, 1, inChunks],
    ["small calls over WebSocket", 30_000, 5, (replica: Api) => replica.socket()],
  ])(
    "answers a flood of %s with OVERLOADED while the database is stuck, and recovers",
    async (_, calls, sockets, connect) => {
      const env = await newDatabaseEnv();
      const replica = await spawnReplica({ ...env, NODE_OPTIONS: "--max-old-space-size=256" });
      const large = sockets === 1;
      const inputs = large ? Array(6).fill({ name: "t", payload: "x".repeat(1_000_000) }) : [{ name: "t" }];
      const callers = Array.from({ length: sockets }, () => connect(replica));
      const run = await openTransaction(env.DATABASE_URL);
      await run("lock table ticketq.tickets in share mode");

      const outcomes: string[] = [];
      const flood = Array.from({ length: calls }, (_, n) =>
        callers[n % sockets]!.call(create, { inputs }).then(
          () => outcomes.push("stored"),
          (error: Data) => outcomes.push(error.code ?? error[0]?.extensions.code),
        ),
      );
      await expect.poll(() => outcomes.length, { timeout: 40_000 }).toBeGreaterThan(calls / 5);
      await run("commit");
      await Promise.all(flood);

      expect(new Set(outcomes)).toEqual(new Set(["stored", "OVERLOADED"]));
      await replica.call(create, { inputs });
      const stored = outcomes.filter((outcome) => outcome === "stored").length + 1;
      expect((await replica.counts("default")).waiting).toBe(stored * inputs.length);
    },
  );

  test.each([
    ["HTTP", pagesOverHttp],
    ["WebSocket", pagesOverSocket],
  ])("keeps few of the large answers that are not read over %s, and recovers", async (_, askFor) => {
    const replica = await spawnReplica({
      ...(await newDatabaseEnv()),
      NODE_OPTIONS: "--max-old-space-size=256",
    });
    await replica.create("default", Array(15).fill({ name: "t", payload: "x".repeat(1_000_000) }));
    const read = await askFor(replica, 30);
    const outcomes = await read();
    expect(new Set(outcomes)).toEqual(new Set([15, "OVERLOADED"]));
    expect(outcomes.filter((outcome) => outcome === 15).length).toBeLessThan(10);
    expect(await replica.list("default", "WAITING", "payload")).toHaveLength(15);
  });

  test("serves other keys while a worker reads none of its claims, and then cuts it off", async () => {
    await Promise.all(["application/json", "text/event-stream", "WebSocket"].map(stallWorker));
  }, 90_000);
});

test("a disk that takes no more gives errors, and never a false acknowledgement", async () => {
  const folder = await createFolder();
  onTestFinished(folder.drop);
  // A limit on file size, in blocks of 512 bytes, makes writes fail as a full disk does.
  const limited = spawn(
    "sh",
    ["-c", 'ulimit -f 40000 && exec "$@"', "sh", process.execPath, command, "serve"],
    {
      env: { PATH: process.env.PATH, PORT: "0", TICKETQ_DATA_DIR: folder.path },
    },
  );
  const exited = once(limited, "close");
  onTestFinished(() => void limited.kill("SIGKILL"));
  const url = await new Promise<string>((resolve) => {
    createInterface(limited.stdout).on(
      "line",
      (line) => line.includes('"listening"') && resolve(JSON.parse(line).url),
    );
  });

  const acknowledged: string[] = [];
  const codes = new Set<string>();
  for (let n = 0; n < 30; n++) {
    const inputs = [{ name: "t", payload: randomBytes(500_000).toString("hex") }];
    await apiAt(url)
      .call(create, { inputs })
      .then(
        ([{ id }]) => acknowledged.push(id),
        ({ code }) => codes.add(code),
      );
  }
  expect([...codes]).toEqual(["UNAVAILABLE"]);
  expect(acknowledged.length).toBeGreaterThan(10);
  limited.kill("SIGKILL");
  await exited;

  const replica = await spawnReplica({ TICKETQ_DATA_DIR: folder.path });
  for (const id of acknowledged)
    expect(await replica.call(`{ ticket(id: "${id}") { state } }`)).toEqual({ state: "WAITING" });
});
