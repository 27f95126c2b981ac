import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { readActivity, readQueues } from "../../src/dashboard/api/queues.ts";
import { readExactMatches, readFound } from "../../src/dashboard/api/search.ts";
import { readPage, readTicket } from "../../src/dashboard/api/tickets.ts";
import { readGraph } from "../../src/dashboard/workflow/read-graph.ts";
import { median } from "../median.ts";
import { CLI } from "../services/replica.ts";
import { makeBusy, queue } from "./busy-site.ts";
import { type Finding, fill, type Setup, type Site, ticketNumbered, withSite } from "./site.ts";

type Actions = Record<string, () => Promise<unknown>>;

function commands({ url }: Site, id: string): Actions {
  const ticketq = (line: string, input = ""): Promise<unknown> => {
    const running = promisify(execFile)(process.execPath, [CLI, ...line.split(" ")], {
      env: { TICKETQ_URL: url },
      maxBuffer: 2 ** 28,
    });
    running.child.stdin?.end(input);
    return running;
  };
  const lines = Array.from({ length: 10_000 }, (_, n) => JSON.stringify(ticketNumbered(n))).join("\n");
  return {
    "ticketq --version": () => ticketq("--version"),
    "ticketq create": () => ticketq("create email -q other"),
    "ticketq create, 10,000 lines": () => ticketq("create -f - -q other", lines),
    "ticketq drain, 10,000": () => ticketq("drain -q other --limit 10000"),
    "ticketq show": () => ticketq(`show ${id}`),
    "ticketq list": () => ticketq(`list -q ${queue}`),
    "ticketq list, 10,000 as a table": () => ticketq(`list -q ${queue} --limit 10000`),
    "ticketq list, 10,000 as JSON": () => ticketq(`list -q ${queue} --limit 10000 --json`),
    "ticketq group": () => ticketq(`group tenant-1 -q ${queue}`),
    "ticketq group, 50 of 1,000": () => ticketq(`group -q ${queue}`),
    "ticketq search --ticket-key": () => ticketq("search --ticket-key key-5"),
    "ticketq group --weight": () => ticketq(`group tenant-1 -q ${queue} --weight 2`),
    "ticketq queue": () => ticketq("queue other --max-attempts 3"),
    "ticketq stats, 1,000 queues": () => ticketq("stats"),
    "ticketq cancel, 24,000": () => ticketq(`cancel -q ${queue} --state waiting --priority 8`),
    "ticketq requeue, 24,000": () => ticketq(`requeue -q ${queue} --state cancelled --all`),
  };
}

async function addParent({ client }: Site): Promise<string> {
  const { id } = await client.createTicket({ name: "parent" }, { queue: "parents" });
  const children = Array.from({ length: 10_000 }, (_, n) => ticketNumbered(n));
  for (const { lease } of await client.claimTickets({ queue: "parents", leaseMs: 3_600_000 }))
    await client.createTickets(children, { queue: "children", parent: { lease, step: "all" } });
  return id;
}

async function dashboard(site: Site, id: string): Promise<Actions> {
  const parent = { id: await addParent(site), name: "parent", state: "CLAIMED" } as const;
  // The dashboard names the client's source, and this is its build.
  const client = site.client as unknown as Parameters<typeof readQueues>[0];
  const { signal } = new AbortController();
  const page =
    (state: "WAITING" | "CLAIMED" | "FAILED" | "COMPLETED", where = {}) =>
    () =>
      readPage(client, { queue, state, where }, undefined, signal);
  return {
    "dashboard: 1,000 queues": () => readQueues(client, signal),
    "dashboard: chart and groups": () => readActivity(client, queue, signal),
    "dashboard: waiting": page("WAITING"),
    "dashboard: claimed": page("CLAIMED"),
    "dashboard: dead letters": page("FAILED"),
    "dashboard: a group's completed": page("COMPLETED", { group: "tenant-1" }),
    "dashboard: a name that no ticket has": page("WAITING", { name: "missing" }),
    "dashboard: the last ticket in line": () => readTicket(client, id, signal),
    "dashboard: the count of a group's waiting": () =>
      client.countTickets({ queue, state: "WAITING", where: { group: "tenant-1" } }),
    "dashboard: causes": () => client.failureGroups(queue, 100),
    "dashboard: 100 of 1,000 groups": () => client.groups(queue, 100),
    "dashboard: a search for a key": () => readExactMatches(client, "key-5", signal),
    "dashboard: a search for a common word": () => readFound(client, { keyword: "route" }, undefined, signal),
    "dashboard: the graph of 10,000 children": () => readGraph(client, parent, signal),
    "/metrics": async () => (await fetch(new URL("/metrics", site.url))).text(),
  };
}

async function subscriptions({ client, url }: Site, id: string): Promise<Actions> {
  await fill(client, "followed", 1);
  const { eventCursor } = await client.request<{ eventCursor: string }>('{ eventCursor(queue: "followed") }');
  await fill(client, "followed", 10_000);
  const stream = (query: string, wanted: number) => async () => {
    const response = await fetch(`${url}?${new URLSearchParams({ query })}`, {
      headers: { accept: "text/event-stream" },
    });
    let seen = 0;
    for await (const text of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
      seen += text.split("data: ").length - 1;
      if (seen >= wanted) return;
    }
    throw new Error(`${query} ended early.`);
  };
  const events = `subscription { ticketEvents(queue: "followed", after: "${eventCursor}")`;
  return {
    "SSE: first queueUpdates": stream(
      `subscription { queueUpdates(name: "${queue}") { counts { waiting } } }`,
      1,
    ),
    "SSE: first ticketUpdates": stream(`subscription { ticketUpdates(id: "${id}") { state } }`, 1),
    "SSE: 10,000 ticketEvents": stream(`${events} { kind ticketId } }`, 10_000),
    "SSE: 10,000 ticketEvents with their tickets": stream(`${events} { ticket { payload } } }`, 10_000),
    async "client: 10,000 ticketEvents"() {
      let seen = 0;
      for await (const _ of client.ticketEvents({ queue: "followed", after: eventCursor }))
        if (++seen === 10_000) return;
    },
  };
}

async function study(site: Site, where: string): Promise<Finding[]> {
  await makeBusy(site);
  const { id } = await site.client.createTicket(ticketNumbered(9), { queue });
  const actions = {
    ...(await dashboard(site, id)),
    ...(await subscriptions(site, id)),
    ...commands(site, id),
  };
  const timed = Object.entries(actions).map(([what, act]) => ({ what, act, samples: [] as number[] }));
  for (let round = 0; round < 3; round++) {
    for (const { act, samples } of timed) {
      const startedAt = performance.now();
      await act();
      samples.push(performance.now() - startedAt);
    }
  }
  return timed.map(({ what, samples }) => {
    const ms = median(samples);
    return { what: `${what}, ${where}`, measured: `${ms.toFixed(0)} ms`, target: "a second", met: ms < 1000 };
  });
}

/** Times what a person waits for on a busy database: the dashboard's queries, subscriptions and commands. */
export async function tools(setup: Setup): Promise<Finding[]> {
  return [
    ...(await withSite(setup, (site) => study(site, "on Postgres"))),
    ...(await withSite(setup, (site) => study(site, "embedded"), { embedded: true })),
  ];
}
